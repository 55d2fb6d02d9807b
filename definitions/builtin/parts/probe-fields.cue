// +usage=Run a command in the container
exec?: command: [...string]
// +usage=Send a GET request
httpGet?: {
	path?:   string
	port:    int | string
	host?:   string
	scheme?: string
	httpHeaders?: [...{name: string, value: string}]
}
// +usage=Open a TCP connection
tcpSocket?: {port: int | string, host?: string}
// +usage=Call the gRPC health service
grpc?: {port: int, service?: string}
// +usage=Seconds between the container's start and the first probe
initialDelaySeconds: *0 | int
// +usage=Seconds between probes
periodSeconds: *10 | int
// +usage=Seconds after which a probe has failed
timeoutSeconds: *1 | int
// +usage=Successes in a row that end a failure
successThreshold: *1 | int
// +usage=Failures in a row that count as failed
failureThreshold: *3 | int
// +usage=Seconds that the pod gets to stop after a failure
terminationGracePeriodSeconds?: int
