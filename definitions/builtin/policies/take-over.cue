"take-over": {
	type:        "policy"
	description: "Adopts existing objects that belong to no Application."
}

template: {
	@include(selector)
	parameter: {
		// +usage=The objects that may be adopted
		rules?: [...{selector: #Selector}]
	}
}
