import "strings"

storage: {
	type:        "trait"
	description: "Mounts volumes in the first container, and creates their claims, ConfigMaps and Secrets."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	@include(quantity)
	#Source: {name: string, kind: string, apiGroup?: string, namespace?: string}
	#Requirement: {key: string, operator: string, values?: [...string]}
	parameter: {
		// +usage=PersistentVolumeClaims
		pvc?: [...{
			@include(storage-object-fields)
			// +usage=Where the volume appears in the container; for a Block volume, the path of the device
			mountPath: string
			// +usage=Filesystem or Block
			volumeMode: *"Filesystem" | "Block"
			// +usage=The PersistentVolume to bind
			volumeName?: string
			// +usage=Who may mount the volume, and how
			accessModes: *["ReadWriteOnce"] | [...string]
			// +usage=StorageClass; the cluster's default if not given
			storageClassName?: string
			// +usage=Size of the volume; 8Gi if not given
			resources?: {requests?: storage?: #Quantity, limits?: storage?: #Quantity}
			// +usage=Snapshot or claim to fill the volume from
			dataSource?: #Source
			// +usage=Object of any kind to fill the volume from
			dataSourceRef?: #Source
			// +usage=Labels of the PersistentVolumes that may be bound
			selector?: {
				matchLabels?: [string]: string
				matchExpressions?: [...#Requirement] | #Requirement
			}
		}]
		// +usage=ConfigMaps
		configMap?: [...{
			@include(storage-object-fields)
			// +usage=Where its files appear in the container; not mounted if not given
			mountPath?: string
			@include(file-fields)
			// +usage=A variable to set from one of its keys
			mountToEnv?: {envName: string, configMapKey: string}
			// +usage=Variables to set from its keys
			mountToEnvs?: [...{envName: string, configMapKey: string}]
			// +usage=Its content
			data?: {...}
		}]
		// +usage=Secrets
		secret?: [...{
			@include(storage-object-fields)
			// +usage=Where its files appear in the container; not mounted if not given
			mountPath?: string
			@include(file-fields)
			// +usage=A variable to set from one of its keys
			mountToEnv?: {envName: string, secretKey: string}
			// +usage=Variables to set from its keys
			mountToEnvs?: [...{envName: string, secretKey: string}]
			// +usage=Its content, in base64
			data?: {...}
			// +usage=Its content, as text
			stringData?: {...}
		}]
		// +usage=Scratch directories
		emptyDir?: [...{
			name:      string
			mountPath: string
			@include(storage-fields)
			medium: *"" | "Memory"
		}]
		// +usage=Paths of the node
		hostPath?: [...{
			name:      string
			mountPath: string
			@include(storage-fields)
			path: string
			type: *"Directory" | "DirectoryOrCreate" | "FileOrCreate" | "File" | "Socket" | "CharDevice" | "BlockDevice"
		}]
	}

	_entries: [
		for source in ["pvc", "configMap", "secret", "emptyDir", "hostPath"]
		if parameter[source] != _|_
		for entry in parameter[source] {
			from:  source
			given: entry
			key:   "\(strings.ToLower(source))-\(entry.name)"
			// The name of an object may have dots, and that of a volume may not.
			volume: strings.Replace(key, ".", "-", -1)
			isDevice: [if source == "pvc" {entry.volumeMode == "Block"}, false][0]
		},
	]
	_mounts: [for e in _entries if e.given.mountPath != _|_ {e}]
	_uses: {for i, e in _mounts {(e.volume): "\(i)": i}}

	_pod: {
		// A volume that is mounted several times is declared by its first mount.
		// +patchKey=name
		volumes: [for i, e in _mounts let m = e.given if len([for j in _uses[e.volume] if j < i {j}]) == 0 {
			name: e.volume
			if e.from == "pvc" {persistentVolumeClaim: claimName: m.name}
			if e.from == "emptyDir" {emptyDir: medium: m.medium}
			if e.from == "hostPath" {hostPath: {path: m.path, type: m.type}}
			if e.from == "configMap" {configMap: name: m.name}
			if e.from == "secret" {secret: secretName: m.name}
			if e.from == "configMap" || e.from == "secret" {
				(e.from): {
					defaultMode: m.defaultMode
					if m.items != _|_ {items: m.items}
				}
			}
		}]
		containers: [{
			// +patchKey=mountPath
			volumeMounts: [for e in _mounts if !e.isDevice let m = e.given {
				name: e.volume
				@include(mount)
				if m.readOnly {readOnly: true}
			}]
			// +patchKey=devicePath
			volumeDevices: [for e in _mounts if e.isDevice {name: e.volume, devicePath: e.given.mountPath}]
			// +patchKey=name
			// +patchStrategy=retainKeys
			env: [
				for source in ["configMap", "secret"]
				for form in ["mountToEnv", "mountToEnvs"]
				for e in _entries if e.from == source if e.given[form] != _|_
				for variable in [if form == "mountToEnv" {[e.given[form]]}, e.given[form]][0] {
					name: variable.envName
					valueFrom: "\(source)KeyRef": {name: e.given.name, key: variable["\(source)Key"]}
				},
			]
		}, ...]
	}
	@include(pod-patch)

	outputs: {
		for e in _entries let m = e.given if e.from == "pvc" || e.from == "configMap" || e.from == "secret" if !m.mountOnly {
			(e.key): {
				apiVersion: "v1"
				kind: {pvc: "PersistentVolumeClaim", configMap: "ConfigMap", secret: "Secret"}[e.from]
				metadata: name: m.name
				if e.from != "pvc" if m.data != _|_ {data: m.data}
				if e.from == "secret" if m.stringData != _|_ {stringData: m.stringData}
				if e.from == "pvc" {
					spec: {
						accessModes: m.accessModes
						volumeMode:  m.volumeMode
						resources: requests: storage: *"8Gi" | string
						for field in ["resources", "volumeName", "storageClassName", "dataSource", "dataSourceRef"] if m[field] != _|_ {
							(field): m[field]
						}
						if m.selector.matchLabels != _|_ {selector: matchLabels: m.selector.matchLabels}
						if m.selector.matchExpressions != _|_ {
							let given = m.selector.matchExpressions
							selector: matchExpressions: [if (given & [...]) != _|_ {given}, [given]][0]
						}
					}
				}
			}
		}
	}
}
