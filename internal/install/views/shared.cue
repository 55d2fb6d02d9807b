// The vela CLI names an Application, and may narrow the query to a component or a place.
parameter: {
	appName:      string
	appNs:        string
	name?:        string
	cluster?:     string
	clusterNs?:   string
	queryNewest?: bool
}

query: app: {
	name:      parameter.appName
	namespace: parameter.appNs
	filter: {
		for given, field in {cluster: "cluster", clusterNs: "clusterNamespace", queryNewest: "queryNewest"}
		if parameter[given] != _|_ {
			(field): parameter[given]
		}
		if parameter.name != _|_ {components: [parameter.name]}
	}
}

if query.err != _|_ {status: "error": query.err}
