daemon: {
	type:        "component"
	description: "A container on every node, as a DaemonSet."
	attributes: {
		workload: {type: "daemonsets.apps", definition: {apiVersion: "apps/v1", kind: "DaemonSet"}}
		status: {
			healthPolicy: {
				_wanted: *context.output.status.desiredNumberScheduled | 0
				_rolledOut: (*context.output.status.observedGeneration | 0) >= context.output.metadata.generation &&
					(*context.output.status.currentNumberScheduled | 0) == _wanted &&
					(*context.output.status.updatedNumberScheduled | 0) == _wanted &&
					(*context.output.status.numberReady | 0) == _wanted
				isHealth: context.output.metadata.annotations["app.oam.dev/disable-health-check"] != _|_ || _rolledOut
			}
			customStatus: {
				message: "Ready:\(*context.output.status.numberReady | 0)/\(*context.output.status.desiredNumberScheduled | 0)"
			}
		}
	}
}

template: {
	parameter: {
		@include(server-parameters)
		// +usage=Ports that the container listens on
		ports?: [...{
			@include(port-fields)
			// +usage=Add the port to a Service that is named after the component
			expose: *false | bool
		}]
		// +usage=Type of the Service
		exposeType: *"ClusterIP" | "NodePort" | "LoadBalancer" | "ExternalName"
		if parameter.exposeType == "ExternalName" {
			// +usage=Host that the Service is an alias for
			externalName: string
		}
	}
	@include(pod-support)
	@include(port-support)

	// A name says its protocol only where the number alone would be taken twice.
	_unnamed: {if parameter.ports != _|_ for p in parameter.ports if p.name == _|_ {"\(p.port)": (p.protocol): true}}
	_ports: [if parameter.ports != _|_ for p in parameter.ports {
		given: p
		name: [
			if p.name != _|_ {p.name},
			if p.name == _|_ if len(_unnamed["\(p.port)"]) > 1 {
				"port-\(p.port)" + {TCP: "", UDP: "-udp", SCTP: "-sctp"}[p.protocol]
			},
			"port-\(p.port)",
		][0]
	}]

	output: {
		apiVersion: "apps/v1"
		kind:       "DaemonSet"
		spec: {
			@include(server-spec)
		}
		spec: template: spec: containers: [{
			@include(limits)
			if parameter.ports != _|_ {
				ports: [for p in _ports {name: p.name, containerPort: p.given.port, protocol: p.given.protocol}]
			}
		}]
	}

	_exposed: [for p in _ports if p.given.expose {
		name:       p.name
		port:       p.given.port
		targetPort: p.given.port
		if p.given.protocol != "TCP" {protocol: p.given.protocol}
	}]
	if len(_exposed) > 0 {
		outputs: webserviceExpose: {
			@include(service)
			if parameter.exposeType == "ExternalName" {spec: externalName: parameter.externalName}
		}
	}
}
