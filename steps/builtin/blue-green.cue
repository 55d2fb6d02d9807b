import "vela/rollout"

"blue-green": {
	type:        "workflow-step"
	description: "Starts a new version beside the old one, and then switches all traffic to it at once."
	annotations: category: "Application Delivery"
	labels: scope:         "Application"
}

template: {
	parameter: rollout.#BlueGreenSpec

	release: rollout.#BlueGreen & {$params: parameter}
}
