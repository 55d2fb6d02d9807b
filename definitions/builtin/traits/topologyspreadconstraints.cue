topologyspreadconstraints: {
	type:        "trait"
	description: "Spreads the pods over zones, nodes or other domains."
	attributes: {
		@include(pod-trait)
	}
}

template: {
	@include(label-selector)
	parameter: {
		// +usage=Constraints that all have to hold
		constraints: [...{
			// +usage=Largest allowed difference in the number of pods between two domains
			maxSkew: int
			// +usage=Node label whose values are the domains
			topologyKey: string
			// +usage=What to do with a pod that would break the constraint
			whenUnsatisfiable: *"DoNotSchedule" | "ScheduleAnyway"
			// +usage=The pods that are counted
			labelSelector: #LabelSelector
			// +usage=Fewest domains to reckon with
			minDomains?: int
			// +usage=Labels that counted pods have to share with the new pod
			matchLabelKeys?: [...string]
			// +usage=Whether only nodes that suit the pod's affinity count
			nodeAffinityPolicy?: "Honor" | "Ignore"
			// +usage=Whether only nodes whose taints the pod tolerates count
			nodeTaintsPolicy?: "Honor" | "Ignore"
		}]
	}

	_fields: ["whenUnsatisfiable", "labelSelector", "minDomains", "matchLabelKeys", "nodeAffinityPolicy", "nodeTaintsPolicy"]
	_pod: topologySpreadConstraints: [for c in parameter.constraints {
		maxSkew:     c.maxSkew
		topologyKey: c.topologyKey
		for field in _fields if c[field] != _|_ {(field): c[field]}
	}]
	@include(pod-patch)
}
