labels: {
	type:        "trait"
	description: "Sets labels on the workload and its pods; null removes one."
	attributes: {podDisruptive: true, appliesToWorkloads: ["*"]}
}

template: {
	parameter: [string]: string | null

	// +patchStrategy=jsonMergePatch
	patch: {
		metadata: labels: parameter
		if context.output.spec.template != _|_ {spec: template: metadata: labels: parameter}
	}
}
