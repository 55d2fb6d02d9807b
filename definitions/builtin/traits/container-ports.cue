"container-ports": {
	type:        "trait"
	description: "Adds ports to containers, and binds ports to the node."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	#Settings: {
		@include(container-name)
		// +usage=Ports to add, or to change if the container has one of that number and protocol
		ports: [...{
			// +usage=Port in the container
			containerPort: int
			// +usage=Protocol of the port
			protocol: *"TCP" | "UDP" | "SCTP"
			// +usage=Port on the node
			hostPort?: int
			// +usage=Address of the node to bind to
			hostIP?: string
		}]
	}
	@include(containers-parameter)

	_pod: {
		// +patchKey=name
		containers: [for t in _targets {
			let current = [if t.container.ports != _|_ for p in t.container.ports {
				port: p
				key:  "\(p.containerPort)/\(*p.protocol | "TCP")"
			}]
			let present = {for p in current {(p.key): true}}
			let wanted = {for p in t.given.ports {"\(p.containerPort)/\(p.protocol)": p}}

			name: t.container.name
			// +patchStrategy=replace
			ports: [
				for p in current {
					if wanted[p.key] != _|_ for field, value in wanted[p.key] {(field): value}
					for field, value in p.port if wanted[p.key][field] == _|_ {(field): value}
				},
				for p in t.given.ports if present["\(p.containerPort)/\(p.protocol)"] == _|_ {p},
			]
		}]
	}
}
