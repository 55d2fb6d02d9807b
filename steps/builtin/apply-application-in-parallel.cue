import "vela/op"

"apply-application-in-parallel": {
	type:        "workflow-step"
	description: "Applies every component, and waits for none. Prefer deploy."
	annotations: category: "Application Delivery"
	labels: {scope: "Application", deprecated: "true", "ui-hidden": "true"}
}

template: {
	output: op.#ApplyApplicationInParallel
}
