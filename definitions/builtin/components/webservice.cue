webservice: {
	type:        "component"
	description: "A long-running container behind an optional Service, as a Deployment."
	attributes: {
		workload: {type: "deployments.apps", definition: {apiVersion: "apps/v1", kind: "Deployment"}}
		status: {
			@include(replicas-status)
		}
	}
}

template: {
	parameter: {
		@include(service-parameters)
		// +usage=Limits above the requests in cpu and memory; each needs its request
		limit?: {cpu?: string, memory?: string}
	}
	@include(pod-support)
	if parameter.limit.cpu != _|_ if parameter.cpu == _|_ {$ignored: "limit.cpu": "cpu is not given"}
	if parameter.limit.memory != _|_ if parameter.memory == _|_ {$ignored: "limit.memory": "memory is not given"}

	output: {
		apiVersion: "apps/v1"
		kind:       "Deployment"
		spec: {
			@include(server-spec)
		}
		spec: template: spec: containers: [{
			if parameter.cpu != _|_ {
				resources: limits: cpu: [if parameter.limit.cpu != _|_ {parameter.limit.cpu}, parameter.cpu][0]
			}
			if parameter.memory != _|_ {
				resources: limits: memory: [if parameter.limit.memory != _|_ {parameter.limit.memory}, parameter.memory][0]
			}
		}]
	}

	@include(service-ports)
	if len(_exposed) > 0 {
		outputs: webserviceExpose: {
			@include(service)
		}
	}
}
