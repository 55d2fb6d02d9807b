replication: {
	type:        "policy"
	description: "Makes a deploy step render components once for each key."
}

template: {
	parameter: {
		// +usage=The values of context.replicaKey
		keys: [...string]
		// +usage=Names of the components to replicate; all if not given
		selector?: [...string]
	}
}
