package metrics

// Asks Prometheus for one number, and remembers for how long it has met or broken `condition`.
#PromCheck: {
	#do:       "promCheck"
	#provider: "metrics"
	$params: {
		query: string
		// What follows the number in a CUE comparison, such as ">=0.9".
		condition:      string
		metricEndpoint: *"http://prometheus-server.o11y-system.svc:9090" | string
		duration:       *"5m" | string
		failDuration:   *"2m" | string
	}
	$returns?: {
		// The condition has held for `duration`.
		result: bool
		// It has been broken for `failDuration`.
		failed:   bool
		message?: string
	}
	...
}
