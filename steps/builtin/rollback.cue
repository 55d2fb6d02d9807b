import "vela/rollout"

"rollback": {
	type:        "workflow-step"
	description: "Aborts an open release, or applies the components of an earlier revision, and fails the workflow."
	annotations: category: "Application Delivery"
	labels: scope:         "Application"
}

template: {
	parameter: rollout.#RollbackSpec

	release: rollout.#Rollback & {$params: parameter}
}
