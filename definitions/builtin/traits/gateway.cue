import "list"

gateway: {
	type:        "trait"
	description: "Routes HTTP traffic from outside the cluster to the pods, by an Ingress and a Service."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps"]
		status: {
			@include(ingress-status)
		}
	}
}

template: {
	parameter: {
		@include(ingress-parameters)
		// +usage=Host to answer for; any if not given
		domain?: string
		// +usage=Ingress class
		class: *"nginx" | string
		// +usage=Give the class in spec.ingressClassName, and not as an annotation
		classInSpec: *false | bool
		// +usage=Secret that holds the TLS certificate
		secretName?: string
		// +usage=Host of the ingress controller, for the annotation ingress.controller/host
		gatewayHost?: string
		// +usage=Added to the names of the objects, so that a component can have several gateways
		name?: string
		// +usage=Labels for the Ingress
		labels?: [string]: string
		// +usage=Annotations for the Ingress
		annotations?: [string]: string
		// +usage=Lead to this Service, and create none
		existingServiceName?: string
	}

	_suffix: [if parameter.name != _|_ {"-\(parameter.name)"}, ""][0]
	_service: [if parameter.existingServiceName != _|_ {parameter.existingServiceName}, "\(context.name)\(_suffix)"][0]
	_numbers: [for number in parameter.http {number}]
	_uses: {for i, number in _numbers {"\(number)": "\(i)": i}}
	_firstUse: {for number, uses in _uses {(number): list.Min([for i in uses {i}])}}

	if parameter.existingServiceName == _|_ {
		outputs: "service\(_suffix)": {
			apiVersion: "v1"
			kind:       "Service"
			metadata: name: _service
			spec: {
				selector: "app.oam.dev/component": context.name
				ports: [for i, number in _numbers if _firstUse["\(number)"] == i {
					name:       "port-\(number)"
					port:       number
					targetPort: number
				}]
			}
		}
	}

	outputs: "ingress\(_suffix)": {
		@include(ingress)
		metadata: {
			name: "\(context.name)\(_suffix)"
			if parameter.labels != _|_ {labels: parameter.labels}
			if parameter.annotations != _|_ {annotations: parameter.annotations}
			if parameter.gatewayHost != _|_ {annotations: "ingress.controller/host": parameter.gatewayHost}
			if !parameter.classInSpec {annotations: "kubernetes.io/ingress.class": parameter.class}
		}
		if parameter.classInSpec {spec: ingressClassName: parameter.class}
		if parameter.secretName != _|_ {
			spec: tls: [{
				secretName: parameter.secretName
				if parameter.domain != _|_ {hosts: [parameter.domain]}
			}]
		}
	}
}
