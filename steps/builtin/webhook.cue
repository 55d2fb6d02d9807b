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

	#Source: close({
		// +usage=The value itself
		value: string
	}) | close({
		// +usage=Where it is kept, in the workflow's namespace
		secretRef: {
			// +usage=The Secret's name
			name: string
			// +usage=The key that holds it
			key: string
		}
	})

	// A text that is given in place, or kept in a Secret.
	#Text: {
		from: {...}
		if from.value != _|_ {
			text: from.value
		}
		if from.secretRef != _|_ {
			secret: kube.#Get & {
				$params: resource: {
					apiVersion: "v1"
					kind:       "Secret"
					metadata: {name: from.secretRef.name, namespace: context.namespace}
				}
			}
			text: strings.TrimSpace("\(base64.Decode(null, secret.$returns.data[from.secretRef.key]))")
		}
	}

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
