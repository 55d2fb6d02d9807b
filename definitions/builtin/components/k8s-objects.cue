"k8s-objects": {
	type:        "component"
	description: "Kubernetes objects, given as they are."
	attributes: workload: type: "autodetects.core.oam.dev"
}

template: {
	parameter: {
		// +usage=The objects; traits patch the first
		objects: [{...}, ...{...}]
	}

	@include(objects)
}
