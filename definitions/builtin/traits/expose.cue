expose: {
	type:        "trait"
	description: "Puts a Service in front of the pods, once they are healthy."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps"]
		stage: "PostDispatch"
		status: {
			healthPolicy: {
				_live: context.outputs.service
				@include(balancer-address)
				isHealth: _live.spec.type != "LoadBalancer" || len(_addresses) > 0
			}
			customStatus: {
				_live: context.outputs.service
				@include(balancer-address)
				if _live.spec.type == "ClusterIP" {message: "ClusterIP: \(_live.spec.clusterIP)"}
				if _live.spec.type == "LoadBalancer" {message: "ExternalIP: \([for a in _addresses {a}, "Pending"][0])"}
			}
		}
	}
}

template: {
	parameter: {
		// +usage=Ports of the Service, which lead to the same ports of the pods
		ports?: [...{
			@include(port-fields)
			// +usage=Port on the nodes, for a Service of type NodePort
			nodePort?: int
		}]
		// +usage=Deprecated: port numbers, not used if ports is given
		port?: [...int]
		// +usage=Annotations for the Service
		annotations: [string]: string
		// +usage=Labels that select the pods; the component's if not given
		matchLabels?: [string]: string
		// +usage=Type of the Service
		type: *"ClusterIP" | "NodePort" | "LoadBalancer" | "ExternalName"
		if parameter.type == "ExternalName" {
			// +usage=Host that the Service is an alias for
			externalName: string
		}
	}

	_ports: [
		if parameter.ports == _|_ if parameter.port != _|_ for number in parameter.port {
			name:       "port-\(number)"
			port:       number
			targetPort: number
		},
		if parameter.ports != _|_ for p in parameter.ports {
			port:       p.port
			targetPort: p.port
			protocol:   p.protocol
			if p.name != _|_ {name: p.name}
			if p.name == _|_ {name: *("port-\(p.port)" + {TCP: "", UDP: "-udp", SCTP: "-sctp"}[p.protocol]) | string}
			if p.nodePort != _|_ if parameter.type == "NodePort" {nodePort: p.nodePort}
		},
	]

	if parameter.type != "NodePort" if parameter.ports != _|_ for i, p in parameter.ports if p.nodePort != _|_ {
		$ignored: "ports[\(i)].nodePort": "type is not NodePort"
	}
	@include(port-support)
	errs: [if parameter.type != "ExternalName" && len(_ports) == 0 {"ports: a Service needs at least one"}]

	outputs: service: {
		apiVersion: "v1"
		kind:       "Service"
		metadata: {name: context.name, annotations: parameter.annotations}
		spec: {
			type: parameter.type
			if parameter.ports != _|_ || parameter.port != _|_ {ports: _ports}
			if parameter.type == "ExternalName" {externalName: parameter.externalName}
			if parameter.type != "ExternalName" {
				selector: [if parameter.matchLabels != _|_ {parameter.matchLabels}, {"app.oam.dev/component": context.name}][0]
			}
		}
	}
}
