import (
	"encoding/json"
	"vela/builtin"
)

"expect": {
	type:        "workflow-step"
	description: "Fails unless got equals want, so that a wrong value shows in a phase."
}
template: {
	if json.Marshal(parameter.got) != json.Marshal(parameter.want) {
		end: builtin.#Fail & {$params: message: "got \(json.Marshal(parameter.got))"}
	}
	parameter: {got: *"nothing" | _, want: _}
}
