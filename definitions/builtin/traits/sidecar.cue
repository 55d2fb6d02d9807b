sidecar: {
	type:        "trait"
	description: "Adds a container to the pod."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	parameter: {
		@include(extra-container-parameters)
		// +usage=Volumes of the pod to mount, and where
		volumes?: [...{name: string, path: string, readOnly?: bool}]
		@include(probe-parameters)
	}
	@include(probe)

	_pod: {
		// +patchKey=name
		containers: [{
			@include(extra-container)
			@include(probes)
			if parameter.volumes != _|_ {
				volumeMounts: [for v in parameter.volumes {
					name:      v.name
					mountPath: v.path
					if v.readOnly != _|_ {readOnly: v.readOnly}
				}]
			}
		}]
	}
	@include(pod-patch)
}
