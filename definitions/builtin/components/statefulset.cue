statefulset: {
	type:        "component"
	description: "A long-running container whose pods keep their identity, as a StatefulSet."
	attributes: {
		workload: {type: "statefulsets.apps", definition: {apiVersion: "apps/v1", kind: "StatefulSet"}}
		status: {
			@include(replicas-status)
		}
	}
}

template: {
	parameter: {
		@include(service-parameters)
	}
	@include(pod-support)

	output: {
		apiVersion: "apps/v1"
		kind:       "StatefulSet"
		spec: {
			@include(server-spec)
		}
		spec: template: spec: containers: [{
			@include(limits)
		}]
	}

	@include(service-ports)
	if len(_exposed) > 0 {
		outputs: statefulsetsExpose: {
			@include(service)
		}
	}
}
