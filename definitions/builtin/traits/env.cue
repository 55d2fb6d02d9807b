env: {
	type:        "trait"
	description: "Sets and removes environment variables of containers."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	#Settings: {
		@include(container-name)
		// +usage=Variables to set
		env: [string]: string
		// +usage=Drop all the variables that the container has
		replace: *false | bool
		// +usage=Names of variables to remove
		unset: [...string]
	}
	@include(containers-parameter)

	_pod: {
		// +patchKey=name
		containers: [for t in _targets {
			let kept = [if !t.given.replace if t.container.env != _|_ {t.container.env}, []][0]
			let present = {for variable in kept {(variable.name): true}}
			let unwanted = {for key in t.given.unset {(key): true}}

			name: t.container.name
			// +patchStrategy=replace
			env: [
				for variable in kept if unwanted[variable.name] == _|_ {
					if t.given.env[variable.name] == _|_ {variable}
					if t.given.env[variable.name] != _|_ {name: variable.name, value: t.given.env[variable.name]}
				},
				for key, text in t.given.env if unwanted[key] == _|_ if present[key] == _|_ {name: key, value: text},
			]
		}]
	}
}
