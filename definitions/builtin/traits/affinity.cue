affinity: {
	type:        "trait"
	description: "Says which nodes and pods the pod runs on or beside, and which taints it tolerates."
	labels: "ui-hidden": "true"
	attributes: {
		@include(pod-trait)
	}
}

template: {
	@include(label-selector)
	#PodTerm: {
		// +usage=The other pods
		labelSelector?: #LabelSelector
		// +usage=Node label whose value says what counts as the same place
		topologyKey: string
		// +usage=One namespace of the other pods
		namespace?: string
		// +usage=Namespaces of the other pods; the pod's own if none is given
		namespaces?: [...string]
		// +usage=Labels of such namespaces
		namespaceSelector?: #LabelSelector
	}
	#PodRules: {
		// +usage=Terms that all have to hold
		required?: [...#PodTerm]
		// +usage=Terms that the scheduler weighs
		preferred?: [...{weight: int & >=1 & <=100, podAffinityTerm: #PodTerm}]
	}
	#NodeRequirement: {
		key:      string
		operator: *"In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt"
		values?: [...string]
	}
	#NodeTerm: {matchExpressions?: [...#NodeRequirement], matchFields?: [...#NodeRequirement]}
	parameter: {
		// +usage=Pods to run beside
		podAffinity?: #PodRules
		// +usage=Pods to keep away from
		podAntiAffinity?: #PodRules
		// +usage=Nodes to run on
		nodeAffinity?: {
			// +usage=Terms of which one has to hold
			required?: nodeSelectorTerms: [...#NodeTerm]
			// +usage=Terms that the scheduler weighs
			preferred?: [...{weight: int & >=1 & <=100, preference: #NodeTerm}]
		}
		// +usage=Taints to tolerate
		tolerations?: [...{
			key?:               string
			operator:           *"Equal" | "Exists"
			value?:             string
			effect?:            "NoSchedule" | "PreferNoSchedule" | "NoExecute"
			tolerationSeconds?: int
		}]
	}

	// Kubernetes has no `namespace` in a term, so it joins `namespaces`.
	_podTerm: {
		given: _
		term: {
			for field, value in given if field != "namespace" && field != "namespaces" {(field): value}
			if given.namespace != _|_ || given.namespaces != _|_ {
				namespaces: [if given.namespace != _|_ {given.namespace}, if given.namespaces != _|_ for n in given.namespaces {n}]
			}
		}
	}

	_pod: {
		for sort in ["podAffinity", "podAntiAffinity"] if parameter[sort] != _|_ let rules = parameter[sort] {
			affinity: (sort): {
				if rules.required != _|_ {
					requiredDuringSchedulingIgnoredDuringExecution: [for r in rules.required {(_podTerm & {given: r}).term}]
				}
				if rules.preferred != _|_ {
					preferredDuringSchedulingIgnoredDuringExecution: [for r in rules.preferred {
						weight:          r.weight
						podAffinityTerm: (_podTerm & {given: r.podAffinityTerm}).term
					}]
				}
			}
		}
		if parameter.nodeAffinity != _|_ let rules = parameter.nodeAffinity {
			affinity: nodeAffinity: {
				if rules.required != _|_ {requiredDuringSchedulingIgnoredDuringExecution: nodeSelectorTerms: rules.required.nodeSelectorTerms}
				if rules.preferred != _|_ {
					preferredDuringSchedulingIgnoredDuringExecution: [for r in rules.preferred {weight: r.weight, preference: r.preference}]
				}
			}
		}
		if parameter.tolerations != _|_ {
			tolerations: [for t in parameter.tolerations {
				for field in ["key", "operator", "value", "effect", "tolerationSeconds"] if t[field] != _|_ {(field): t[field]}
			}]
		}
	}
	@include(pod-patch)
}
