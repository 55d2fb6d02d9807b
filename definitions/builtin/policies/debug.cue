debug: {
	type:        "policy"
	description: "Keeps the evaluated form of each workflow step for inspection."
}

template: {
	parameter: {}
}
