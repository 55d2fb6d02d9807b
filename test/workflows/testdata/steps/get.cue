import "vela/builtin"

"get": {
	type:        "workflow-step"
	description: "Reads a variable, which is an error while it is missing."
}
template: {
	read: builtin.#DoVar & {$params: {method: "Get", path: parameter.path}}
	parameter: path: *"absent" | string
}
