import "vela/op"

"deploy2runtime": {
	type:        "workflow-step"
	description: "Applies every component to each of some clusters. Prefer deploy with a topology policy."
	annotations: category: "Application Delivery"
	labels: {scope: "Application", deprecated: "true", "ui-hidden": "true"}
}

template: {
	parameter: {
		// +usage=The clusters; by default all known ones
		clusters?: [...string]
	}

	app: {
		load: op.#Load
		if parameter.clusters == _|_ {
			known:    op.#ListClusters
			clusters: known.outputs.clusters
		}
		if parameter.clusters != _|_ {
			clusters: parameter.clusters
		}
		apply: {
			for target in app.clusters for name, component in load.value {
				"\(target)-\(name)": op.#ApplyComponent & {value: component, cluster: target}
			}
		}
	}
}
