package util

// Merges `patch` into `value` by the rules of a trait's patch. It touches no cluster.
#PatchK8sObject: {
	#do:       "patch-k8s-object"
	#provider: "util"
	$params: {
		value: {...}
		patch: {...}
	}
	$returns?: {
		result?: {...}
		err?: string
	}
	...
}

// Reads bytes as text.
#ConvertString: {
	#do:       "string"
	#provider: "util"
	$params: bt:    bytes
	$returns?: str: string
	...
}

// Writes `data` to the controller's log, and tells `vela workflow logs` where the step's logs are.
#Log: {
	#do:       "log"
	#provider: "util"
	$params: {
		data?: {...} | string
		// Levels up to 3 are always written; each one above needs one more level of verbosity.
		level: *3 | int
		source?: {
			url?: string
			resources?: [...{
				name?:      string
				namespace?: string
				cluster?:   string
				labelSelector?: {...}
			}]
		}
	}
}
