import "vela/op"

parameter: {name: string, namespace: *"default" | string}

query: op.#Read & {value: {
	apiVersion: "core.oam.dev/v1beta1"
	kind:       "ApplicationRevision"
	metadata: {name: parameter.name, namespace: parameter.namespace}
}}
status: query.value
