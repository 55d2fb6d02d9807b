import "vela/rollout"

"canary-deploy": {
	type:        "workflow-step"
	description: "One stage of a canary release, as the kruise-rollout add-on spells it."
	annotations: category: "Application Delivery"
	labels: scope:         "Application"
}

template: {
	parameter: {
		// +usage=The percentage of traffic for the new version; 100 promotes it
		weight: int
		// +usage=The components to release; all by default
		components?: [...string]
		// +usage=The policies that place and override the components
		policies?: [...string]
		// +usage=Without a route, canary adds new pods to the old ones, and partition replaces some
		rolloutType: *"partition" | "canary"
	}

	_scope: {
		if parameter.components != _|_ {components: parameter.components}
		if parameter.policies != _|_ {policies: parameter.policies}
	}

	if parameter.weight == 100 {
		promotion: rollout.#Promote & {$params: _scope}
	}
	if parameter.weight != 100 {
		release: rollout.#Canary & {
			$params: {
				_scope
				stages: [{weight: parameter.weight}]
				promote:    false
				keepStable: parameter.rolloutType == "canary"
				settle:     "5s"
			}
		}
	}
}
