"garbage-collect": {
	type:        "policy"
	description: "Says when the objects that an Application no longer has are deleted."
}

template: {
	@include(selector)
	parameter: {
		// +usage=Exceptions; the first rule that selects an object holds
		rules?: [...{
			selector: #Selector
			// +usage=When the object is deleted
			strategy: *"onAppUpdate" | "onAppDelete" | "never"
			// +usage=With orphan, the object is released and not deleted
			propagation?: "orphan" | "cascading"
		}]
		// +usage=Keep the objects of earlier revisions
		keepLegacyResource: *false | bool
		// +usage=Also collect after a workflow that failed
		continueOnFailure: *false | bool
		// +usage=With dependency, a component is deleted before those that it depends on
		order?: "dependency"
		// +usage=How many earlier ApplicationRevisions to keep
		applicationRevisionLimit?: int
	}
}
