resource: {
	type:        "trait"
	description: "Sets the resource requests and limits of the first container."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	@include(quantity)
	#Amounts: {
		// +usage=CPU, such as 1 or "500m"
		cpu: *1 | number | string
		// +usage=Memory, such as "512Mi"
		memory: *"2048Mi" | #Quantity
		...
	}
	parameter: {
		// +usage=CPU to request and to be limited to, if neither requests nor limits is given
		cpu?: number | string
		// +usage=Memory to request and to be limited to, if neither requests nor limits is given
		memory?: #Quantity
		// +usage=What the scheduler reserves
		requests?: #Amounts
		// +usage=What the container may use at most
		limits?: #Amounts
	}

	_both: {
		if parameter.cpu != _|_ {cpu: parameter.cpu}
		if parameter.memory != _|_ {memory: parameter.memory}
	}
	_separate: parameter.requests != _|_ || parameter.limits != _|_
	_wanted: {
		if !_separate {requests: _both, limits: _both}
		if parameter.requests != _|_ {requests: parameter.requests}
		if parameter.limits != _|_ {limits: parameter.limits}
	}
	if _separate for name, _ in _both {$ignored: (name): "requests or limits is given"}

	_pod: containers: [{
		resources: {
			for section, amounts in _wanted for name, amount in amounts {
				(section): {
					// +patchStrategy=retainKeys
					"\(name)": amount
				}
			}
		}
	}, ...]
	@include(pod-patch)
}
