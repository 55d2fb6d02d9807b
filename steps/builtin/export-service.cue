import (
	"vela/kube"
	"vela/op"
)

"export-service": {
	type:        "workflow-step"
	description: "Gives an IP address a Service in each cluster of a topology."
	annotations: category: "Application Delivery"
	labels: scope:         "Application"
}

template: {
	parameter: {
		// +usage=The Service's name; by default the Application's
		name: *context.name | string
		// +usage=Its namespace; by default the Application's
		namespace: *context.namespace | string
		// +usage=The address behind it
		ip: string
		// +usage=The port that it serves
		port: int
		// +usage=The port at that address
		targetPort: int
		// +usage=The topology policy that names the clusters; by default only the local one
		topology?: string
	}

	objects: [...{apiVersion: "v1", metadata: {name: parameter.name, namespace: parameter.namespace}}]
	objects: [{
		kind: "Service"
		spec: {
			type: "ClusterIP"
			ports: [{protocol: "TCP", port: parameter.port, targetPort: parameter.targetPort}]
		}
	}, {
		kind: "Endpoints"
		subsets: [{
			addresses: [{ip: parameter.ip}]
			ports: [{port: parameter.targetPort}]
		}]
	}]

	where: op.#GetPlacementsFromTopologyPolicies & {
		policies: [if parameter.topology != _|_ {parameter.topology}]
	}

	apply: {
		for placement in where.placements for object in objects {
			"\(placement.cluster)-\(object.kind)": kube.#Apply & {$params: {value: object, cluster: placement.cluster}}
		}
	}
}
