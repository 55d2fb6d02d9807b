"json-merge-patch": {
	type:        "trait"
	description: "Changes the workload by a JSON merge patch (RFC 7386)."
	labels: "ui-hidden": "true"
	attributes: {
		podDisruptive: true
		appliesToWorkloads: ["*"]
	}
}

template: {
	parameter: {...}

	// +patchStrategy=jsonMergePatch
	patch: parameter
}
