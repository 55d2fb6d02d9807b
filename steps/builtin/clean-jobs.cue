import "vela/kube"

"clean-jobs": {
	type:        "workflow-step"
	description: "Deletes the Jobs and Pods that have the given labels."
	annotations: category: "Resource Management"
}

template: {
	parameter: {
		// +usage=The labels; by default workflow.oam.dev/name, with the workflow's name
		labelselector?: [string]: string
		// +usage=The namespace; by default the workflow's
		namespace: *context.namespace | string
	}

	// An empty selector would match every Pod in the namespace.
	_filter: {
		namespace: parameter.namespace
		matchingLabels: [
			if parameter.labelselector != _|_ if len(parameter.labelselector) > 0 {parameter.labelselector},
			{"workflow.oam.dev/name": context.name},
		][0]
	}

	cleanJobs: kube.#Delete & {$params: {value: {apiVersion: "batch/v1", kind: "Job"}, filter: _filter}}
	cleanPods: kube.#Delete & {$params: {value: {apiVersion: "v1", kind: "Pod"}, filter: _filter}}
}
