// The main container, to which each component adds its own fields.
containers: [{
	name: context.name
	@include(process)
	@include(probes)
	if parameter.imagePullPolicy != _|_ {imagePullPolicy: parameter.imagePullPolicy}
	if parameter.cpu != _|_ {resources: requests: cpu: parameter.cpu}
	if parameter.memory != _|_ {resources: requests: memory: parameter.memory}
}]
if parameter.imagePullSecrets != _|_ {
	imagePullSecrets: [for secret in parameter.imagePullSecrets {name: secret}]
}
if parameter.volumeMounts != _|_ || parameter.volumes != _|_ {
	let mounts = [
		if parameter.volumeMounts != _|_
		for source in ["pvc", "configMap", "secret", "emptyDir", "hostPath"]
		if parameter.volumeMounts[source] != _|_
		for entry in parameter.volumeMounts[source] {from: source, given: entry},
		if parameter.volumeMounts == _|_
		for entry in parameter.volumes {from: entry.type, given: entry},
	]
	containers: [{
		volumeMounts: [for mount in mounts let m = mount.given {
			name: m.name
			@include(mount)
			if m.readOnly != _|_ {readOnly: m.readOnly}
		}]
	}]

	// A volume that is mounted several times is declared by its first mount.
	let uses = {for i, mount in mounts {(mount.given.name): "\(i)": i}}
	volumes: [for i, mount in mounts let m = mount.given if len([for j in uses[m.name] if j < i {j}]) == 0 {
		name: m.name
		if mount.from == "pvc" {persistentVolumeClaim: claimName: m.claimName}
		if mount.from == "emptyDir" {emptyDir: medium: m.medium}
		if mount.from == "hostPath" {hostPath: path: m.path}
		if mount.from == "configMap" {configMap: name: m.cmName}
		if mount.from == "secret" {secret: secretName: m.secretName}
		if mount.from == "configMap" || mount.from == "secret" {
			(mount.from): {
				defaultMode: m.defaultMode
				if m.items != _|_ {items: m.items}
			}
		}
	}]
}
