import (
	"vela/builtin"
	"vela/http"
)

"NAME": {
	type:        "workflow-step"
	description: "Waits until a URL answers with 200."
}

template: {
	parameter: {
		// +usage=The URL to ask
		url: string
	}

	check: http.#HTTPGet & {$params: url: parameter.url}

	wait: builtin.#ConditionalWait & {
		$params: {
			continue: check.$returns.statusCode == 200
			message:  "The status is \(check.$returns.statusCode)"
		}
	}
}
