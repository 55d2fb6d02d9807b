"container-image": {
	type:        "trait"
	description: "Changes the image of containers."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	#Settings: {
		@include(container-name)
		// +usage=The new image
		image: string
		// +usage=When to pull it; unchanged if not given
		imagePullPolicy: *"" | "IfNotPresent" | "Always" | "Never"
	}
	@include(containers-parameter)

	_pod: {
		// +patchKey=name
		containers: [for t in _targets {
			name: t.container.name
			// +patchStrategy=retainKeys
			image: t.given.image
			if t.given.imagePullPolicy != "" {
				// +patchStrategy=retainKeys
				imagePullPolicy: t.given.imagePullPolicy
			}
		}]
	}
}
