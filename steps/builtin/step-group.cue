"step-group": {
	type:        "workflow-step"
	description: "Runs its subSteps, all at once unless its mode is StepByStep."
	annotations: category: "Process Control"
}

// The engine runs groups itself. This definition lets tools list and validate the type.
template: parameter: {}
