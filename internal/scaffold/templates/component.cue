"NAME": {
	type:        "component"
	description: "Runs a container in a Deployment."
	attributes: {
		workload: definition: {apiVersion: "apps/v1", kind: "Deployment"}
		status: healthPolicy: isHealth: (*context.output.status.readyReplicas | 0) > 0
	}
}

template: {
	parameter: {
		// +usage=The container's image
		image: string
	}

	output: {
		apiVersion: "apps/v1"
		kind:       "Deployment"
		spec: selector: matchLabels: app: context.name
		spec: template: {
			metadata: labels: app: context.name
			spec: containers: [{name: context.name, image: parameter.image}]
		}
	}
}
