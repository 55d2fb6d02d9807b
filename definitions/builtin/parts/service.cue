apiVersion: "v1"
kind:       "Service"
metadata: name: context.name
spec: {
	type: parameter.exposeType
	selector: "app.oam.dev/component": context.name
	ports: _exposed
}
