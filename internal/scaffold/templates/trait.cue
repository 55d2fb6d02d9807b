"NAME": {
	type:        "trait"
	description: "Gives the pods a priority."
}

template: {
	parameter: {
		// +usage=The name of a PriorityClass
		class: string
	}

	patch: spec: template: spec: priorityClassName: parameter.class
}
