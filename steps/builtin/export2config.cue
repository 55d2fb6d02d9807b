import "vela/kube"

export2config: {
	type:        "workflow-step"
	description: "Writes data to a ConfigMap."
	annotations: category: "Resource Management"
}

template: {
	parameter: {
		// +usage=The ConfigMap's name
		configName: string
		// +usage=Its namespace; by default the workflow's
		namespace: *context.namespace | string
		// +usage=Its keys and values
		data: {...}
		// +usage=The cluster to write it to; by default the local one
		cluster: *"" | string
	}

	apply: kube.#Apply & {
		$params: {
			cluster: parameter.cluster
			value: {
				apiVersion: "v1"
				kind:       "ConfigMap"
				metadata: {name: parameter.configName, namespace: parameter.namespace}
				data: parameter.data
			}
		}
	}
}
