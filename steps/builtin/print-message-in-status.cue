import "vela/builtin"

"print-message-in-status": {
	type:        "workflow-step"
	description: "Shows a message in the step's status."
	annotations: category: "Process Control"
}

template: {
	parameter: {
		// +usage=The message
		message: string
	}

	msg: builtin.#Message & {$params: message: parameter.message}
}
