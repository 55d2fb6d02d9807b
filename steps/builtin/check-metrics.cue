import (
	"vela/builtin"
	"vela/metrics"
)

"check-metrics": {
	type:        "workflow-step"
	description: "Waits until a Prometheus query has met a condition for long enough, and fails if it breaks it for too long."
	annotations: category: "Application Delivery"
}

template: {
	parameter: {
		// +usage=A query that gives one number
		query: string
		// +usage=What the number must be, such as ">=0.95"
		condition: string
		// +usage=The Prometheus server
		metricEndpoint: *"http://prometheus-server.o11y-system.svc:9090" | string
		// +usage=For how long the condition must hold
		duration: *"5m" | string
		// +usage=For how long it may be broken before the step fails
		failDuration: *"2m" | string
	}

	check: metrics.#PromCheck & {
		$params: {
			query:          parameter.query
			condition:      parameter.condition
			metricEndpoint: parameter.metricEndpoint
			duration:       parameter.duration
			failDuration:   parameter.failDuration
		}
	}

	fail: {
		if check.$returns.failed {
			broken: builtin.#Fail & {$params: message: check.$returns.message}
		}
	}

	wait: builtin.#ConditionalWait & {
		$params: {
			continue: check.$returns.result
			message:  check.$returns.message
		}
	}
}
