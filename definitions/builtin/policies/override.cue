override: {
	type:        "policy"
	description: "Changes and selects the components that a deploy step delivers."
}

template: {
	parameter: {
		// +usage=Changes, applied in order
		components: [...{
			// +usage=Pattern for the names of components; all, or all of the type, if not given
			name?: string
			// +usage=Type of the components
			type?: string
			// +usage=Merged into the properties; lists are replaced
			properties?: {...}
			// +usage=Name of this version of the component
			externalRevision?: string
			// +usage=Traits to change, add or remove, matched by type
			traits?: [...{
				type: string
				properties?: {...}
				// +usage=Remove the trait
				disable: *false | bool
			}]
		}]
		// +usage=Names of the components to deliver; all if not given
		selector?: [...string]
	}
}
