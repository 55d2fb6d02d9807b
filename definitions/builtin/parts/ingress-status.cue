customStatus: {
	_live: [for object in context.outputs if object.kind == "Ingress" {object}][0]
	@include(balancer-address)
	_where: [
		if _live.spec.rules[0].host != _|_ {"Visiting URL: \(_live.spec.rules[0].host)"},
		"Host not specified, visit the cluster or load balancer in front of the cluster",
	][0]
	message: [for address in _addresses {"\(_where), IP: \(address)"}, _where][0]
}
