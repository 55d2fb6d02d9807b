"shared-resource": {
	type:        "policy"
	description: "Lets several Applications hold the same object, which the first of them writes."
}

template: {
	@include(selector)
	parameter: {
		// +usage=The objects that may be shared
		rules?: [...{selector: #Selector}]
	}
}
