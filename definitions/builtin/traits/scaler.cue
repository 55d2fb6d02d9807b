scaler: {
	type:        "trait"
	description: "Sets the number of replicas."
	attributes: appliesToWorkloads: ["deployments.apps", "statefulsets.apps"]
}

template: {
	parameter: {
		// +usage=How many pods to run
		replicas: *1 | int
	}

	patch: spec: {
		// +patchStrategy=retainKeys
		replicas: parameter.replicas
	}
}
