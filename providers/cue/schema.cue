package cue

// Merges `patch` into `value` by the rules of a trait's patch.
#StrategyUnify: {
	#do:       "strategyUnify"
	#provider: "cue"
	$params: {
		value: {...}
		patch: {...}
	}
	$returns: {...}
}
