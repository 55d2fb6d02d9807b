import "vela/op"

"apply-remaining": {
	type:        "workflow-step"
	description: "Applies all components but the named ones, and waits until they are healthy. Prefer deploy."
	annotations: category: "Application Delivery"
	labels: {scope: "Application", deprecated: "true", "ui-hidden": "true"}
}

template: {
	parameter: {
		// +usage=The components to leave out
		exceptions: *[] | [...string]
	}

	apply: op.#ApplyRemaining & {exceptions: parameter.exceptions}
}
