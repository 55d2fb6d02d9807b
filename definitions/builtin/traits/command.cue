command: {
	type:        "trait"
	description: "Changes the command and arguments of containers."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	#Settings: {
		@include(container-name)
		// +usage=Replaces the command
		command: *null | [...string]
		// +usage=Replaces the arguments
		args: *null | [...string]
		// +usage=Arguments to append, unless they are there
		addArgs: *null | [...string]
		// +usage=Arguments to remove
		delArgs: *null | [...string]
	}
	@include(containers-parameter)

	_problems: [for t in _targets if t.given.args != null if t.given.addArgs != null || t.given.delArgs != null {
		"args cannot be given together with addArgs or delArgs"
	}]

	_pod: {
		// +patchKey=name
		containers: [for t in _targets {
			let start = [if t.given.args != null {t.given.args}, if t.container.args != _|_ {t.container.args}, []][0]
			let present = {for arg in start {(arg): true}}
			let unwanted = {if t.given.delArgs != null for arg in t.given.delArgs {(arg): true}}

			name: t.container.name
			if t.given.command != null {
				// +patchStrategy=replace
				command: t.given.command
			}

			// +patchStrategy=replace
			args: [
				for arg in start if unwanted[arg] == _|_ {arg},
				if t.given.addArgs != null for arg in t.given.addArgs if unwanted[arg] == _|_ if present[arg] == _|_ {arg},
			]
		}]
	}
}
