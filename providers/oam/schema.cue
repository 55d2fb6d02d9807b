package oam

// Applies a component. While it is unhealthy the step does not finish, but later calls still run.
#ApplyComponent: {
	#do:       "component-apply"
	#provider: "oam"
	$params: {
		value: {...}
		// Changes to the rendered objects: {workload: {...}, traits: <output name>: {...}}.
		patch?: {...}
		cluster:     *"" | string
		namespace:   *"" | string
		waitHealthy: *true | bool
		// Accepted and ignored.
		env?: string
	}
	$returns: {
		output?: {...}
		outputs?: {...}
	}
	...
}

// Renders a component, and applies nothing.
#RenderComponent: {
	#do:       "component-render"
	#provider: "oam"
	$params: {
		value: {...}
		patch?: {...}
		cluster:   *"" | string
		namespace: *"" | string
		// Accepted and ignored.
		env?: string
	}
	$returns: {
		output?: {...}
		outputs?: {...}
	}
	...
}

// The components, by name, of this Application or of another in its namespace.
#LoadComponets: {
	#do:       "load"
	#provider: "oam"
	$params: app?: string
	$returns: value?: {...}
	...
}

// #LoadComponets, as a list.
#LoadComponetsInOrder: {
	#do:       "load-comps-in-order"
	#provider: "oam"
	$params: app?: string
	$returns: value?: [...{...}]
	...
}

// The Application's policies, by name.
#LoadPolicies: {
	#do:       "load-policies"
	#provider: "oam"
	$params: app?: string
	$returns: value?: {...}
	...
}

// Applies every component, and waits for none.
#ApplyApplicationInParallel: {
	load: #LoadComponetsInOrder
	components: {
		for i, component in load.$returns.value {
			"\(i)": #ApplyComponent & {$params: {value: component, waitHealthy: false}}
		}
	}
}
