// An Ingress that leads the paths in parameter.http to the Service named _service.
// The vela CLI renders with a minor version of 0.
let current = context.clusterVersion.minor >= 19 || context.clusterVersion.minor == 0
apiVersion: [if current {"networking.k8s.io/v1"}, "networking.k8s.io/v1beta1"][0]
kind: "Ingress"
spec: rules: [{
	if parameter.domain != _|_ {host: parameter.domain}
	http: paths: [for route, target in parameter.http {
		path:     route
		pathType: parameter.pathType
		if current {backend: service: {name: _service, port: number: target}}
		if !current {backend: {serviceName: _service, servicePort: target}}
	}]
}]
