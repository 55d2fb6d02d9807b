import (
	"vela/builtin"
	probes "vela/probe"
)

"probe": {
	type:        "workflow-step"
	description: "Samples an HTTP, TCP or gRPC target, an object or a Prometheus query until it has passed or failed often enough."
	annotations: category: "Application Delivery"
}

template: {
	parameter: probes.#Spec

	check: probes.#Check & {$params: parameter}

	report: {
		if check.$returns.verdict == "passed" {
			passed: builtin.#Message & {$params: message: check.$returns.message}
		}
		if check.$returns.verdict != "passed" {
			failed: builtin.#Fail & {$params: message: check.$returns.message}
		}
	}
}
