import (
	"vela/kube"
	"vela/op"
)

"export-data": {
	type:        "workflow-step"
	description: "Writes data to a ConfigMap or a Secret in each cluster of a topology."
	annotations: category: "Application Delivery"
	labels: scope:         "Application"
}

template: {
	parameter: {
		// +usage=The object's name; by default the Application's
		name: *context.name | string
		// +usage=Its namespace; by default the Application's
		namespace: *context.namespace | string
		// +usage=Its kind
		kind: *"ConfigMap" | "Secret"
		// +usage=Its keys and values, not encoded
		data: {...}
		// +usage=The topology policy that names the clusters; by default only the local one
		topology?: string
	}

	object: {
		apiVersion: "v1"
		kind:       parameter.kind
		metadata: {name: parameter.name, namespace: parameter.namespace}
		if kind == "Secret" {
			stringData: parameter.data
		}
		if kind == "ConfigMap" {
			data: parameter.data
		}
	}

	where: op.#GetPlacementsFromTopologyPolicies & {
		policies: [if parameter.topology != _|_ {parameter.topology}]
	}

	apply: {
		for placement in where.placements {
			(placement.cluster): kube.#Apply & {$params: {value: object, cluster: placement.cluster}}
		}
	}
}
