@include(server-parameters)
// +usage=Arguments to the command
args?: [...string]
// +usage=Ports that the container listens on
ports?: [...{
	@include(port-fields)
	// +usage=Port in the container, if it differs from the Service's
	containerPort?: int
	// +usage=Add the port to a Service that is named after the component
	expose: *false | bool
	// +usage=Port on the nodes, for a Service of type NodePort
	nodePort?: int
}]
// +usage=Type of the Service
exposeType: *"ClusterIP" | "NodePort" | "LoadBalancer"
