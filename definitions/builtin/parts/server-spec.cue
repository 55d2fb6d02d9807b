selector: matchLabels: "app.oam.dev/component": context.name
template: {
	metadata: {
		@include(metadata)
		if parameter.addRevisionLabel {labels: "app.oam.dev/revision": context.revision}
	}
	spec: {
		@include(pod)
		if parameter.ports == _|_ if parameter.port != _|_ {containers: [{ports: [{containerPort: parameter.port}]}]}
		if parameter.hostAliases != _|_ {hostAliases: parameter.hostAliases}
	}
}
