"read-only": {
	type:        "policy"
	description: "Requires objects to exist and watches their health, but never writes them."
}

template: {
	@include(selector)
	parameter: {
		// +usage=The objects that are only read
		rules?: [...{selector: #Selector}]
	}
}
