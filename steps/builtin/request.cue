import (
	"encoding/json"
	"vela/builtin"
	"vela/http"
)

request: {
	type:        "workflow-step"
	description: "Sends an HTTP request, and puts the reply in `response`. It fails on a status above 400."
	annotations: category: "External Integration"
}

template: {
	parameter: {
		// +usage=Where to send it
		url: string
		// +usage=The request's method
		method: *"GET" | "POST" | "PUT" | "PATCH" | "DELETE"
		// +usage=The body, which is sent as JSON
		body?: {...}
		// +usage=Headers, by name
		header?: [string]: string
		// +usage=Headers whose values are kept in Secrets of the workflow's namespace
		headersFromSecret?: [...{
			// +usage=The header's name
			header: string
			// +usage=The Secret's name
			secret: string
			// +usage=The key that holds the value
			key: string
		}]
		// +usage=How long to wait for the reply
		timeout: *"3s" | string
	}

	req: http.#HTTPDo & {
		$params: {
			method: parameter.method
			url:    parameter.url
			request: {
				timeout: parameter.timeout
				if parameter.body != _|_ {
					body: json.Marshal(parameter.body)
				}
				if parameter.header != _|_ {
					header: parameter.header
				}
				if parameter.headersFromSecret != _|_ {
					headersFromSecret: parameter.headersFromSecret
				}
			}
		}
	}

	fail: {
		if req.$returns.statusCode > 400 {
			status: builtin.#Fail & {$params: message: "The request failed with status \(req.$returns.statusCode)"}
		}
	}

	// A body that is not JSON stays text.
	response: [
		if json.Valid(req.$returns.body) {json.Unmarshal(req.$returns.body)},
		req.$returns.body,
	][0]
}
