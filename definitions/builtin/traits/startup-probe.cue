"startup-probe": {
	type:        "trait"
	description: "Gives containers a probe that holds back the others until they have started."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	#Settings: {
		@include(container-name)
		@include(probe-fields)
	}
	parameter: *#Settings | close({
		// +usage=The same settings, for several containers
		probes: [...#Settings]
	})
	_settings: [if parameter.probes != _|_ {parameter.probes}, [parameter]][0]
	@include(container-patch)

	_problems: [for t in _targets if len([for way in ["exec", "httpGet", "tcpSocket", "grpc"] if t.given[way] != _|_ {way}]) != 1 {
		"the probe of container \(t.container.name) needs one of exec, httpGet, tcpSocket and grpc"
	}]

	_pod: {
		// +patchKey=name
		containers: [for t in _targets {
			name: t.container.name
			// +patchStrategy=retainKeys
			startupProbe: {for field, value in t.given if field != "containerName" {(field): value}}
		}]
	}
}
