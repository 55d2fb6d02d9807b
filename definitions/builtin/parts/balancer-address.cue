// The addresses that the load balancer of _live has reported.
_addresses: [
	if _live.status.loadBalancer.ingress != _|_
	for entry in _live.status.loadBalancer.ingress
	for field in ["ip", "hostname"] if entry[field] != _|_ {entry[field]},
]
