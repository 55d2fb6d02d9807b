"service-binding": {
	type:        "trait"
	description: "Deprecated in favour of storage: sets environment variables from Secrets."
	labels: "ui-hidden": "true"
	attributes: {
		@include(pod-trait)
	}
}

template: {
	parameter: {
		// +usage=For each variable, the Secret and its key, which is the variable's name if not given
		envMappings: [string]: {secret: string, key?: string}
	}

	_pod: {
		// +patchKey=name
		containers: [{
			name: context.name
			// +patchStrategy=retainKeys
			env: [for variable, source in parameter.envMappings {
				name: variable
				valueFrom: secretKeyRef: {name: source.secret, key: [if source.key != _|_ {source.key}, variable][0]}
			}]
		}]
	}
	@include(pod-patch)
}
