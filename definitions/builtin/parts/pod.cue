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
		for entry in parameter.volumeMounts[source] {entry, _from: source},
		if parameter.volumeMounts == _|_
		for entry in parameter.volumes {entry, _from: entry.type},
	]
	containers: [{
		volumeMounts: [for m in mounts {
			name: m.name
			@include(mount)
			if m.readOnly != _|_ {readOnly: m.readOnly}
		}]
	}]

	// A volume that is mounted several times is declared by its first mount.
	let uses = {for i, m in mounts {(m.name): "\(i)": i}}
	volumes: [for i, m in mounts if len([for j in uses[m.name] if j < i {j}]) == 0 {
		name: m.name
		if m._from == "pvc" {persistentVolumeClaim: claimName: m.claimName}
		if m._from == "emptyDir" {emptyDir: medium: m.medium}
		if m._from == "hostPath" {hostPath: path: m.path}
		if m._from == "configMap" {configMap: name: m.cmName}
		if m._from == "secret" {secret: secretName: m.secretName}
		if m._from == "configMap" || m._from == "secret" {
			(m._from): {
				defaultMode: m.defaultMode
				if m.items != _|_ {items: m.items}
			}
		}
	}]
}
