securitycontext: {
	type:        "trait"
	description: "Sets the security context of containers."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	#Settings: {
		@include(container-name)
		@include(run-as)
		// +usage=Give the container the node's privileges
		privileged: *false | bool
		// +usage=Let a process gain more privileges than its parent. Kubernetes requires it with privileged
		allowPrivilegeEscalation?: bool
		// +usage=Mount the root file system read-only
		readOnlyRootFilesystem: *false | bool
		// +usage=Linux capabilities to add
		addCapabilities?: [...string]
		// +usage=Linux capabilities to drop
		dropCapabilities?: [...string]
	}
	@include(containers-parameter)

	_pod: {
		// +patchKey=name
		containers: [for t in _targets let s = t.given {
			name: t.container.name
			securityContext: {
				runAsNonRoot:           s.runAsNonRoot
				privileged:             s.privileged
				readOnlyRootFilesystem: s.readOnlyRootFilesystem
				allowPrivilegeEscalation: [if s.allowPrivilegeEscalation != _|_ {s.allowPrivilegeEscalation}, s.privileged][0]
				if s.runAsUser != _|_ {runAsUser: s.runAsUser}
				if s.runAsGroup != _|_ {runAsGroup: s.runAsGroup}
				capabilities: {
					if s.addCapabilities != _|_ {add: s.addCapabilities}
					if s.dropCapabilities != _|_ {drop: s.dropCapabilities}
				}
			}
		}]
	}
}
