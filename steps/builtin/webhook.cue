import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"vela/http"
	"vela/kube"
)

webhook: {
	type:        "workflow-step"
	description: "Posts JSON to a URL, once, whatever status comes back."
	annotations: category: "External Integration"
}

template: {
	parameter: {
		// +usage=Where to post
		url: #Source
		// +usage=What to post; by default the Application itself
		data?: {...}
	}

	@include(text)

	data: {
		if parameter.data != _|_ {
			value: json.Marshal(parameter.data)
		}
		if parameter.data == _|_ {
			read: kube.#Read & {
				$params: value: {
					apiVersion: "core.oam.dev/v1beta1"
					kind:       "Application"
					metadata: {name: context.name, namespace: context.namespace}
				}
			}
			value: json.Marshal(read.$returns.value)
		}
	}

	webhook: {
		address: #Text & {from: parameter.url}
		req: http.#HTTPDo & {$params: {method: "POST", url: address.text, request: body: data.value}}
	}
}
