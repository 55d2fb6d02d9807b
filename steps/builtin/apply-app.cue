import (
	"encoding/yaml"
	"vela/op"
)

"apply-app": {
	type:        "workflow-step"
	description: "Applies an Application, and waits until it is running."
	annotations: category: "Application Delivery"
}

template: {
	parameter: {
		// +usage=The Application
		data?: {...}
		// +usage=Where the Application is kept, if `data` is not given
		ref?: {
			// +usage=The ConfigMap's name
			name: string
			// +usage=Its namespace; by default the workflow's
			namespace: *context.namespace | string
			// +usage=The kind of place
			type: "configMap"
			// +usage=The key that holds the Application, in YAML
			key: *"application" | string
		}
	}

	app: {
		if (parameter.data == _|_) == (parameter.ref == _|_) {
			invalid: op.#Fail & {message: "Give exactly one of data and ref"}
		}
		if parameter.data != _|_ {
			apply: op.#Apply & {value: parameter.data}
		}
		if parameter.data == _|_ && parameter.ref != _|_ {
			cm: op.#Read & {
				value: {
					apiVersion: "v1"
					kind:       "ConfigMap"
					metadata: {name: parameter.ref.name, namespace: parameter.ref.namespace}
				}
			}
			apply: op.#Apply & {value: yaml.Unmarshal(cm.value.data[parameter.ref.key])}
		}
	}

	wait: op.#ConditionalWait & {
		let live = app.apply.value
		continue: live.status.status == "running" && live.status.observedGeneration == live.metadata.generation
		message:  "Application \(live.metadata.name) is not running its latest spec"
	}
}
