import "vela/op"

"apply-application": {
	type:        "workflow-step"
	description: "Applies every component, and waits until all are healthy. Prefer deploy."
	annotations: category: "Application Delivery"
	labels: {scope: "Application", deprecated: "true", "ui-hidden": "true"}
}

template: {
	output: op.#ApplyApplication
}
