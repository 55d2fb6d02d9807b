cpuscaler: {
	type:        "trait"
	description: "Scales the workload by its use of CPU."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps"]
	}
}

template: {
	parameter: {
		@include(autoscaler-parameters)
		// +usage=Use of CPU to aim for, in percent of the request
		cpuUtil: *50 | int
	}

	outputs: cpuscaler: {
		apiVersion: "autoscaling/v1"
		@include(autoscaler)
		spec: targetCPUUtilizationPercentage: parameter.cpuUtil
	}
}
