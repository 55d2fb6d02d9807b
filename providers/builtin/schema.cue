package builtin

// Holds the step until `continue` is true. A condition that reads a missing field is false.
#ConditionalWait: {
	#do:       "wait"
	#provider: "builtin"
	$params: {
		continue: *false | bool
		message?: string
	}
}

// Holds the step until the run is resumed, or `duration` has passed.
#Suspend: {
	#do:       "suspend"
	#provider: "builtin"
	$params: {
		duration?: string
		message?:  string
	}
}

// Fails the step, with no retry.
#Fail: {
	#do:       "fail"
	#provider: "builtin"
	$params: message?: string
}

// Finishes the step as a success, and terminates the run.
#Break: {
	#do:       "break"
	#provider: "builtin"
	$params: message?: string
}

// Sets the message in the step's status.
#Message: {
	#do:       "message"
	#provider: "builtin"
	$params: message?: string
}

// Reads or writes one of the run's variables.
#DoVar: {
	#do:       "var"
	#provider: "builtin"
	$params: {
		method: *"Get" | "Put"
		path:   string
		value?: _
	}
	$returns?: value: _
}

// Groups calls.
#Steps: {...}
