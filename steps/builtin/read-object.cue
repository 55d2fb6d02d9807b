import "vela/kube"

"read-object": {
	type:        "workflow-step"
	description: "Reads a Kubernetes object into `output`. It succeeds even if there is none."
	annotations: category: "Resource Management"
}

template: {
	parameter: {
		// +usage=The object's API version
		apiVersion: *"core.oam.dev/v1beta1" | string
		// +usage=The object's kind
		kind: *"Application" | string
		// +usage=The object's name
		name: string
		// +usage=The object's namespace
		namespace: *"default" | string
		// +usage=The cluster to read from; by default the local one
		cluster: *"" | string
	}

	output: kube.#Read & {
		$params: {
			cluster: parameter.cluster
			value: {
				apiVersion: parameter.apiVersion
				kind:       parameter.kind
				metadata: {name: parameter.name, namespace: parameter.namespace}
			}
		}
	}
}
