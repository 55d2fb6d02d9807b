_ports: [if parameter.ports != _|_ for p in parameter.ports {
	given:  p
	target: [if p.containerPort != _|_ {p.containerPort}, p.port][0]
	suffix: {TCP: "", UDP: "-udp", SCTP: "-sctp"}[p.protocol]
}]

// Several ports of the Service may lead to one of the container, which only the first is named after.
_unnamed: {for i, p in _ports if p.given.name == _|_ {"\(p.target)\(p.suffix)": "\(i)": i}}
_repeats: {for sharing in _unnamed for i in sharing for j in sharing if j < i {"\(i)": true}}

output: spec: template: spec: containers: [{
	if parameter.args != _|_ {args: parameter.args}
	if parameter.ports != _|_ {
		ports: [for i, p in _ports if _repeats["\(i)"] == _|_ {
			containerPort: p.target
			protocol:      p.given.protocol
			if p.given.name != _|_ {name: p.given.name}
			if p.given.name == _|_ {name: *"port-\(p.target)\(p.suffix)" | string}
		}]
	}
}]

_exposed: [for i, p in _ports if p.given.expose {
	port:       p.given.port
	targetPort: p.target
	protocol:   p.given.protocol
	if p.given.name != _|_ {name: p.given.name}
	if p.given.name == _|_ {
		if _repeats["\(i)"] == _|_ {name: *"port-\(p.target)\(p.suffix)" | string}
		if _repeats["\(i)"] != _|_ {name: *"port-\(p.target)-\(p.given.port)\(p.suffix)" | string}
	}
	if p.given.nodePort != _|_ if parameter.exposeType == "NodePort" {nodePort: p.given.nodePort}
}]
for i, p in _ports if p.given.nodePort != _|_ if !p.given.expose || parameter.exposeType != "NodePort" {
	$ignored: "ports[\(i)].nodePort": "the port is not exposed with exposeType NodePort"
}
@include(port-support)
