"pure-ingress": {
	type:        "trait"
	description: "Deprecated in favour of gateway: an Ingress to the Service that is named after the component."
	labels: {"ui-hidden": "true", deprecated: "true"}
	attributes: {
		appliesToWorkloads: ["*"]
		status: {
			@include(ingress-status)
		}
	}
}

template: {
	parameter: {
		// +usage=Host to answer for
		domain: string
		@include(ingress-parameters)
	}

	_service: context.name
	outputs: ingress: {
		@include(ingress)
		metadata: name: context.name
		spec: rules: [{host: parameter.domain}]
	}
}
