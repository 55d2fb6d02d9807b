topology: {
	type:        "policy"
	description: "Names the clusters and the namespace that a deploy step delivers to."
}

template: {
	parameter: {
		// +usage=Names of clusters
		clusters?: [...string]
		// +usage=Labels that select clusters, if none is named
		clusterLabelSelector?: [string]: string
		// +usage=Accept that the labels select no cluster
		allowEmpty?: bool
		// +usage=Deprecated in favour of clusterLabelSelector
		clusterSelector?: [string]: string
		// +usage=Namespace for all objects; the Application's if not given
		namespace?: string
	}
}
