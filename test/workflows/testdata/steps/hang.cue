import "vela/builtin"

"hang": {
	type:        "workflow-step"
	description: "Waits for ever."
}
template: {
	wait: builtin.#ConditionalWait & {$params: continue: false}
	parameter: {}
}
