"init-container": {
	type:        "trait"
	description: "Adds an init container that shares a volume with the main container."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	parameter: {
		@include(extra-container-parameters)
		// +usage=When to pull the image
		imagePullPolicy: *"IfNotPresent" | "Always" | "Never"
		// +usage=Name of the shared volume; a scratch directory, unless the pod has a volume of that name
		mountName: *"workdir" | string
		// +usage=Where the main container sees the volume
		appMountPath: string
		// +usage=Where the init container sees the volume
		initMountPath: string
		// +usage=Other volumes of the pod to mount in the init container
		extraVolumeMounts: [...{name: string, mountPath: string, ...}]
	}

	// Interpolation settles the default, and only a settled value can serve as a key.
	_shared: "\(parameter.mountName)"
	_volumes: [
		if context.output.spec.template.spec.volumes != _|_ {context.output.spec.template.spec.volumes},
		if context.output.spec.jobTemplate.spec.template.spec.volumes != _|_ {context.output.spec.jobTemplate.spec.template.spec.volumes},
		if _isPod if context.output.spec.volumes != _|_ {context.output.spec.volumes},
		[],
	][0]

	_pod: {
		// +patchKey=name
		containers: [{
			name: context.name
			// +patchKey=mountPath
			volumeMounts: [{name: _shared, mountPath: parameter.appMountPath}]
		}]
		// +patchKey=name
		initContainers: [{
			@include(extra-container)
			imagePullPolicy: parameter.imagePullPolicy
			volumeMounts: [{name: _shared, mountPath: parameter.initMountPath}, for m in parameter.extraVolumeMounts {m}]
		}]
		if len([for v in _volumes if v.name == _shared {v.name}]) == 0 {
			// +patchKey=name
			volumes: [{name: _shared, emptyDir: {}}]
		}
	}
	@include(pod-patch)
}
