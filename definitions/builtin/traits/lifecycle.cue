lifecycle: {
	type:        "trait"
	description: "Gives every container hooks that run after its start and before its stop."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	#Port: int & >=1 & <=65535
	#Hook: {
		// +usage=Run a command in the container
		exec?: command: [...string]
		// +usage=Send a GET request
		httpGet?: {
			path?:  string
			port:   #Port
			host?:  string
			scheme: *"HTTP" | "HTTPS"
			httpHeaders?: [...{name: string, value: string}]
		}
		// +usage=Open a TCP connection
		tcpSocket?: {port: #Port, host?: string}
		// +usage=Wait
		sleep?: seconds: int
	}
	parameter: {
		// +usage=Runs right after a container has been created
		postStart?: #Hook
		// +usage=Runs before a container is stopped
		preStop?: #Hook
	}

	_pod: containers: [...{
		lifecycle: {
			if parameter.postStart != _|_ {postStart: parameter.postStart}
			if parameter.preStop != _|_ {preStop: parameter.preStop}
		}
	}]
	@include(pod-patch)
}
