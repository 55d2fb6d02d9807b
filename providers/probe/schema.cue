package probe

// One probe, of exactly one kind. The probe, canary and blue-green steps all take this.
#Spec: {
	// +usage=What messages call the probe
	name?: string
	// +usage=Sends a GET to a Service or a URL
	http?: {
		#Service
		// +usage=How to speak to the Service; http by default
		scheme?: "http" | "https"
		// +usage=What to ask the Service for; / by default
		path?: string
		// +usage=A URL to ask, in place of a Service
		url?: string
		// +usage=Headers to send
		headers?: [string]: string
		// +usage=A CUE boolean over status, header, body and json. Unless it reads status, that must be 2xx
		expect?: string
		#Credentials
	}
	// +usage=Opens a connection
	tcp?: {
		#Endpoint
	}
	// +usage=Asks grpc.health.v1; only SERVING passes
	grpc?: {
		#Endpoint
		// +usage=The gRPC service to ask about; the whole server by default
		healthService?: string
		// +usage=Whether to use TLS, which a Secret with certificates implies
		tls?: bool
		#Credentials
	}
	// +usage=Reads a Kubernetes object
	kube?: {
		// +usage=The object's API version
		apiVersion: string
		// +usage=Its kind
		kind: string
		// +usage=Its name
		name: string
		// +usage=Its namespace; the workflow's by default
		namespace?: string
		// +usage=The type of a condition that must be True
		condition?: string
		// +usage=A CUE boolean over object
		expect?: string
	}
	// +usage=Makes an instant query, each series of which must pass
	prometheus?: {
		// +usage=The server's URL
		address: string
		// +usage=The query, in PromQL
		query: string
		// +usage=A CUE boolean over value and labels
		expect: string
		#Credentials
	}
	// +usage=The time between samples; 10s by default
	interval?: string
	// +usage=The time before the first sample; 0s by default
	initialDelay?: string
	// +usage=How long the target has to answer; 5s by default
	sampleTimeout?: string
	// +usage=How many samples must pass in a row; 3 by default
	successThreshold?: int & >=1
	// +usage=How many failures within the window fail the probe; 3 by default, and 0 tries until the deadline
	failureThreshold?: int & >=0
	// +usage=Among how many of the latest samples failures are counted; 10 by default
	window?: int & >=1
	// +usage=What a sample without data counts as; wait by default
	onNoData?: "wait" | "fail" | "pass"
	// +usage=How long the probe may stay undecided after its initial delay; 10m by default
	deadline?: string
}

#Service: {
	// +usage=The name of a Service
	service?: string
	// +usage=Its namespace; the workflow's by default
	namespace?: string
	// +usage=The number or name of its port, if it has more than one
	port?: int & >=1 & <=65535 | string
}

#Endpoint: {
	#Service
	// +usage=A host:port, in place of a Service
	address?: string
}

#Credentials: {
	// +usage=A Secret in the workflow's namespace with token, or username and password; and ca.crt, client.crt and client.key
	secretRef?: {
		// +usage=The Secret's name
		name: string
	}
}

// Samples a probe until it is decided, while the step waits. No verdict is an error.
#Check: {
	#do:       "check"
	#provider: "probe"
	$params:   #Spec
	$returns?: {
		verdict: "passed" | "failed" | "inconclusive"
		// The verdict and what was seen, in one line.
		message: string
		// The latest samples, oldest first.
		samples: [...#Sample]
	}
	...
}

#Sample: {
	time:    string
	outcome: "pass" | "fail" | "noData" | "error"
	// The HTTP status, or the value of the series that decided the outcome.
	value?:     number
	detail?:    string
	permanent?: bool
}
