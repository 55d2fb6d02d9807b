hpa: {
	type:        "trait"
	description: "Scales the workload by CPU, memory and metrics of its pods."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps"]
	}
}

template: {
	#Target: {
		// +usage=Whether value is in percent of the request, or an amount
		type: *"Utilization" | "AverageValue"
		// +usage=The average over the pods to aim for
		value: *50 | int | string
		if type == "Utilization" {value: int}
		...
	}
	parameter: {
		@include(autoscaler-parameters)
		// +usage=Use of CPU to aim for
		cpu: #Target
		// +usage=Use of memory to aim for
		mem?: #Target
		// +usage=Metrics of the pods, and the average to aim for
		podCustomMetrics?: [...{name: string, value: string}]
	}

	_resources: [{name: "cpu", aim: parameter.cpu}, if parameter.mem != _|_ {name: "memory", aim: parameter.mem}]

	outputs: hpa: {
		// The vela CLI renders with a minor version of 0.
		apiVersion: [if context.clusterVersion.minor > 0 && context.clusterVersion.minor < 23 {"autoscaling/v2beta2"}, "autoscaling/v2"][0]
		@include(autoscaler)
		spec: metrics: [
			for r in _resources {
				type: "Resource"
				resource: {
					name: r.name
					target: type: r.aim.type
					if r.aim.type == "Utilization" {target: averageUtilization: r.aim.value}
					if r.aim.type == "AverageValue" {target: averageValue: r.aim.value}
				}
			},
			if parameter.podCustomMetrics != _|_ for m in parameter.podCustomMetrics {
				type: "Pods"
				pods: {metric: name: m.name, target: {type: "AverageValue", averageValue: m.value}}
			},
		]
	}
}
