"apply-component": {
	type:        "workflow-step"
	description: "Applies one component with its traits, and waits until it is healthy."
	annotations: category: "Application Delivery"
	labels: scope:         "Application"
}

template: {
	parameter: {
		// +usage=The name of the component
		component: string
		// +usage=The cluster to apply it to; by default the local one
		cluster: *"" | string
		// +usage=The namespace to apply it in; by default the Application's
		namespace: *"" | string
		// +ignore
		// +usage=The component itself, which the controller fills in
		value?: {...}
	}

	// This is oam.#ApplyComponent, written out: `vela show` cannot read a template that imports vela/oam.
	// To declare `$returns` would have the live objects filled in even when no output reads them.
	apply: {
		#do:       "component-apply"
		#provider: "oam"
		$params: {
			value:       parameter.value
			cluster:     parameter.cluster
			namespace:   parameter.namespace
			waitHealthy: true
		}
	}

	output:  apply.$returns.output
	outputs: apply.$returns.outputs
}
