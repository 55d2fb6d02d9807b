import "vela/rollout"

"canary": {
	type:        "workflow-step"
	description: "Gives a new version more and more of the traffic, and rolls it back if a probe fails."
	annotations: category: "Application Delivery"
	labels: scope:         "Application"
}

template: {
	parameter: rollout.#CanarySpec

	release: rollout.#Canary & {$params: parameter}
}
