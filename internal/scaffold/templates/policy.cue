"NAME": {
	type:        "policy"
	description: "Limits the pods of the Application's namespace."
}

template: {
	parameter: {
		// +usage=The most pods that may exist
		pods: *10 | int & >0
	}

	output: {
		apiVersion: "v1"
		kind:       "ResourceQuota"
		spec: hard: pods: "\(parameter.pods)"
	}
}
