import "vela/builtin"

"break": {
	type:        "workflow-step"
	description: "Ends the run early."
}
template: {
	end: builtin.#Break & {$params: message: "stopped on purpose"}
	parameter: {}
}
