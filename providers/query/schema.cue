package query

// Names an Application, and which of its objects are wanted.
#App: {
	name:      string
	namespace: string
	filter?: {
		cluster?:          string
		clusterNamespace?: string
		components?: [...string]
		kind?:       string
		apiVersion?: string
		// Accepted and ignored: only the newest revision's objects are ever listed.
		queryNewest?: bool
	}
	// Accepted and ignored: objects always come with their status.
	withStatus?: bool
	withTree?:   bool
}

// The live objects that an Application has applied: {cluster, component, revision, object}.
#ListResourcesInApp: {
	#do:       "listResourcesInApp"
	#provider: "query"
	$params: app: #App
	$returns?: list: [...{...}]
	...
}

// Their identities and, with `withTree`, the `resourceTree` of what each one owns.
#ListAppliedResources: {
	#do:       "listAppliedResources"
	#provider: "query"
	$params: app: #App
	$returns?: list: [...{...}]
	...
}

#GetApplicationTree: #ListAppliedResources & {$params: app: withTree: true}

// The pods of an Application's workloads: {cluster, component, workload, object}.
#CollectPods: {
	#do:       "collectResources"
	#provider: "query"
	$params: app: #App & {filter: {apiVersion: "v1", kind: "Pod"}}
	$returns?: list: [...{...}]
	...
}

// An Application's Services, in the same form.
#CollectServices: {
	#do:       "collectResources"
	#provider: "query"
	$params: app: #App & {filter: {apiVersion: "v1", kind: "Service"}}
	$returns?: list: [...{...}]
	...
}

// Where an Application's Services, Ingresses and HTTPRoutes can be reached:
// {endpoint: {protocol, appProtocol, host, port, portName, path, inner}, ref, cluster, component}.
#CollectServiceEndpoints: {
	#do:       "collectServiceEndpoints"
	#provider: "query"
	$params: app: #App
	$returns?: list: [...{...}]
	...
}

// The Events about an object.
#SearchEvents: {
	#do:       "searchEvents"
	#provider: "query"
	$params: {
		value: {...}
		cluster?: string
	}
	$returns?: list: [...{...}]
	...
}

// A container's log, in base64.
#CollectLogsInPod: {
	#do:       "collectLogsInPod"
	#provider: "query"
	$params: {
		cluster?:  string
		namespace: string
		pod:       string
		options: {
			container:    string
			previous:     *false | bool
			timestamps:   *false | bool
			sinceSeconds: *null | int
			sinceTime:    *null | string
			tailLines:    *null | int
			limitBytes:   *null | int
		}
	}
	$returns?: outputs: {
		logs?: string
		err?:  string
		info?: {
			fromDate: string
			toDate:   string
		}
	}
	...
}
