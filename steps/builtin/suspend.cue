import "vela/builtin"

suspend: {
	type:        "workflow-step"
	description: "Holds the workflow until it is resumed, or for a while."
	annotations: category: "Process Control"
}

template: {
	parameter: {
		// +usage=Resume without being asked after this long, such as "30s" or "1h15m"
		duration?: string
		// +usage=What the step's status says meanwhile
		message?: string
	}

	suspend: builtin.#Suspend & {
		$params: {
			if parameter.duration != _|_ {
				duration: parameter.duration
			}
			if parameter.message != _|_ {
				message: parameter.message
			}
		}
	}
}
