import "vela/builtin"

"put": {
	type:        "workflow-step"
	description: "Writes a variable."
}
template: {
	write: builtin.#DoVar & {$params: {method: "Put", path: parameter.path, value: parameter.value}}
	parameter: {path: string, value: _}
}
