"json-patch": {
	type:        "trait"
	description: "Changes the workload by a JSON patch (RFC 6902)."
	labels: "ui-hidden": "true"
	attributes: {
		podDisruptive: true
		appliesToWorkloads: ["*"]
	}
}

template: {
	parameter: {
		// +usage=The operations, in order
		operations: [...{
			op:     "add" | "remove" | "replace" | "move" | "copy" | "test"
			path:   string
			from?:  string
			value?: _
		}]
	}

	// +patchStrategy=jsonPatch
	patch: {
		operations: parameter.operations
	}
}
