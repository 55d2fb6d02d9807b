parallelism: parameter.count
completions: parameter.count
template: {
	metadata: {
		@include(metadata)
	}
	spec: {
		restartPolicy: parameter.restart
		@include(pod)
		containers: [{
			@include(limits)
		}]
	}
}
