"integer": {
	type:        "workflow-step"
	description: "Takes only a whole number."
}
template: {
	result: parameter.value + 1
	parameter: value: *0 | int
}
