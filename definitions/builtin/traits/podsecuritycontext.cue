podsecuritycontext: {
	type:        "trait"
	description: "Sets the security context of the pod."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	#Profile: {
		type: "RuntimeDefault" | "Unconfined" | "Localhost"
		// +usage=The profile on the node, for type Localhost
		localhostProfile?: string
	}
	parameter: {
		@include(run-as)
		// +usage=Group that owns the mounted volumes
		fsGroup?: int
		// +usage=Seccomp profile
		seccompProfile?: #Profile
		// +usage=AppArmor profile
		appArmorProfile?: #Profile
	}

	_pod: securityContext: {
		for field in ["runAsNonRoot", "runAsUser", "runAsGroup", "fsGroup", "seccompProfile", "appArmorProfile"]
		if parameter[field] != _|_ {(field): parameter[field]}
	}
	@include(pod-patch)
}
