"resource-update": {
	type:        "policy"
	description: "Says how changed objects are updated."
}

template: {
	@include(selector)
	parameter: {
		// +usage=The first rule that selects an object holds
		rules?: [...{
			selector: #Selector
			strategy: {
				// +usage=Whether fields that others have set are kept (patch) or dropped (replace)
				op: *"patch" | "replace"
				// +usage=Paths whose change deletes the object and creates it anew
				recreateFields?: [...string]
			}
		}]
	}
}
