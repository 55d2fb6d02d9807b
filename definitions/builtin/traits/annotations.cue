annotations: {
	type:        "trait"
	description: "Sets annotations on the workload and on its jobs and pods; null removes one."
	attributes: {
		podDisruptive: true
		appliesToWorkloads: ["*"]
	}
}

template: {
	parameter: [string]: string | null

	// +patchStrategy=jsonMergePatch
	patch: {
		metadata: annotations: parameter
		if context.output.spec.template != _|_ {spec: template: metadata: annotations: parameter}
		if context.output.spec.jobTemplate != _|_ {spec: jobTemplate: metadata: annotations: parameter}
		if context.output.spec.jobTemplate.spec.template != _|_ {
			spec: jobTemplate: spec: template: metadata: annotations: parameter
		}
	}
}
