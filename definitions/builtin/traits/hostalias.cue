hostalias: {
	type:        "trait"
	description: "Adds entries to the pod's /etc/hosts."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	parameter: {
		// +usage=Addresses and their names
		hostAliases: [...{ip: string, hostnames: [...string]}]
	}

	_pod: {
		// +patchKey=ip
		hostAliases: parameter.hostAliases
	}
	@include(pod-patch)
}
