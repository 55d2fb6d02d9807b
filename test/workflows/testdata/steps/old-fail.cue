import "vela/op"

"old-fail": {
	type:        "workflow-step"
	description: "Fails through the older package."
}
template: {
	end: op.#Fail & {message: "failed on purpose"}
	parameter: {}
}
