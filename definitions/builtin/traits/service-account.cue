"service-account": {
	type:        "trait"
	description: "Runs the pods as a ServiceAccount, which it can create and grant privileges to."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	#Privilege: {
		// +usage=What may be done, such as get or list
		verbs: [...string]
		// +usage=API groups of the resources; "" is the core group
		apiGroups?: [...string]
		// +usage=Resource types, such as pods
		resources?: [...string]
		// +usage=Only the objects with these names
		resourceNames?: [...string]
		// +usage=Paths that are not resources, for scope cluster
		nonResourceURLs?: [...string]
		// +usage=Whether it holds in the component's namespace or in the whole cluster
		scope: *"namespace" | "cluster"
	}
	parameter: {
		// +usage=Name of the ServiceAccount
		name: string
		// +usage=Create the ServiceAccount
		create: *false | bool
		// +usage=What the account may do
		privileges?: [...#Privilege]
	}

	_pod: {
		// +patchStrategy=retainKeys
		serviceAccountName: parameter.name
	}
	@include(pod-patch)

	_grants: [
		{scope: "cluster", key: "cluster-role", kind: "ClusterRole", name: "\(context.namespace):\(parameter.name)"},
		{scope: "namespace", key: "role", kind: "Role", name: parameter.name},
	]
	outputs: {
		if parameter.create {
			"service-account": {apiVersion: "v1", kind: "ServiceAccount", metadata: name: parameter.name}
		}
		if parameter.privileges != _|_
		for grant in _grants
		let granted = [for p in parameter.privileges if p.scope == grant.scope {p}]
		if len(granted) > 0 {
			(grant.key): {
				apiVersion: "rbac.authorization.k8s.io/v1"
				kind:       grant.kind
				metadata: name: grant.name
				rules: [for p in granted {for field, value in p if field != "scope" {(field): value}}]
			}
			"\(grant.key)-binding": {
				apiVersion: "rbac.authorization.k8s.io/v1"
				kind:       "\(grant.kind)Binding"
				metadata: name: grant.name
				roleRef: {apiGroup: "rbac.authorization.k8s.io", kind: grant.kind, name: grant.name}
				subjects: [{
					kind: "ServiceAccount"
					name: parameter.name
					if grant.scope == "cluster" {namespace: context.namespace}
				}]
			}
		}
	}
}
