import "vela/op"

"apply-job": {
	type:        "workflow-step"
	description: "Applies a Job and waits until it completes. It fails if the Job does."
	annotations: category: "Resource Management"
}

template: {
	parameter: {
		// +usage=The Job
		value: {
			apiVersion: "batch/v1"
			kind:       "Job"
			...
		}
		// +usage=The cluster to apply it to; by default the local one
		cluster: *"" | string
	}

	apply: op.#Apply & {value: parameter.value, cluster: parameter.cluster}

	_reached: {
		if apply.value.status.conditions != _|_
		for condition in apply.value.status.conditions
		if condition.status == "True" {
			(condition.type): *condition.message | "no reason is given"
		}
	}

	fail: {
		if _reached.Failed != _|_ {
			failed: op.#Fail & {message: "Job \(apply.value.metadata.name) failed: \(_reached.Failed)"}
		}
	}

	wait: op.#ConditionalWait & {
		continue: _reached.Complete != _|_
		message:  "Job \(apply.value.metadata.name) has not finished"
	}
}
