import "vela/ql"

query: ql.#CollectPods
if query.err == _|_ {
	status: podList: [for found in query.list if found.object != _|_ {
		let pod = found.object
		for key in ["cluster", "component", "workload"] {(key): found[key]}
		metadata: {
			for key in ["name", "namespace", "labels"] if pod.metadata[key] != _|_ {(key): pod.metadata[key]}
			creationTime: pod.metadata.creationTimestamp
			version: {for key in ["publishVersion", "deployVersion"] if found[key] != _|_ {(key): found[key]}}
		}
		status: {
			for key in ["phase", "podIP", "hostIP"] if pod.status[key] != _|_ {(key): pod.status[key]}
			if pod.spec.nodeName != _|_ {nodeName: pod.spec.nodeName}
		}
	}]
}
