import "vela/kube"

"apply-object": {
	type:        "workflow-step"
	description: "Applies a Kubernetes object, and does not wait for it."
	annotations: category: "Resource Management"
}

template: {
	parameter: {
		// +usage=The object
		value: {
			apiVersion: string
			kind:       string
			...
		}
		// +usage=The cluster to apply it to; by default the local one
		cluster: *"" | string
	}

	apply: kube.#Apply & {
		$params: {
			value:   parameter.value
			cluster: parameter.cluster
		}
	}
}
