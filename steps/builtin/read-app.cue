import "vela/op"

"read-app": {
	type:        "workflow-step"
	description: "Reads an Application into `read.value`. It succeeds even if there is none."
	annotations: category: "Application Delivery"
}

template: {
	parameter: {
		// +usage=The Application's name
		name: string
		// +usage=Its namespace; by default the workflow's
		namespace: *context.namespace | string
	}

	read: op.#Read & {
		value: {
			apiVersion: "core.oam.dev/v1beta1"
			kind:       "Application"
			metadata: {name: parameter.name, namespace: parameter.namespace}
		}
	}

	report: {
		if read.err != _|_ {
			missing: op.#Message & {message: read.err}
		}
	}
}
