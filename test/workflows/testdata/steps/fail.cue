import "vela/builtin"

"fail": {
	type:        "workflow-step"
	description: "Fails with no retry."
}
template: {
	result: 7
	end: builtin.#Fail & {$params: message: "failed on purpose"}
	parameter: {}
}
