"apply-once": {
	type:        "policy"
	description: "Lets objects, or some of their fields, drift from what was applied."
}

template: {
	@include(selector)
	parameter: {
		// +usage=Turns the policy on; without rules, no drift is repaired
		enable: *false | bool
		// +usage=The fields that keep their live value
		rules?: [...{
			selector?: #Selector
			strategy: {
				// +usage=Paths of the fields, or * for all
				path: [...string]
				// +usage=When they keep it; always if not given
				affect?: "onUpdate" | "onStateKeep" | "always"
			}
		}]
	}
}
