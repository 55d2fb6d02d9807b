"pass": {
	type:        "workflow-step"
	description: "Succeeds, and offers its value as result."
}
template: {
	result: parameter.value
	parameter: value: *1 | _
}
