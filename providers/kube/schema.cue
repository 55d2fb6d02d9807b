package kube

// Steps name an object in `value` and find the results in fields of `$returns`. Components and
// traits name it in `resource`, and `$returns` is then the object or list itself.

// Creates or updates an object, and returns it as it is live.
#Apply: {
	#do:       "apply"
	#provider: "kube"
	$params: {
		cluster: *"" | string
		value?: {...}
		resource?: {...}
		// Accepted and ignored.
		patch?: {...}
		options?: {...}
	}
	$returns?: {
		value?: {...}
		err?: string
		...
	}
	...
}

// #Apply for several objects.
#ApplyInParallel: {
	#do:       "apply-in-parallel"
	#provider: "kube"
	$params: {
		cluster: *"" | string
		value: [...{...}]
	}
	$returns?: value?: [...{...}]
	...
}

// Reads an object. One that is missing or forbidden sets `err`.
#Read: {
	#do:       "read"
	#provider: "kube"
	$params: {
		cluster: *"" | string
		value: {...}
	}
	$returns?: {
		value?: {...}
		err?: string
	}
	...
}

// Reads an object that must exist.
#Get: {
	#do:       "get"
	#provider: "kube"
	$params: {
		cluster: *"" | string
		resource: {...}
	}
	$returns?: {...}
	...
}

// Lists the objects of a kind. A blank namespace means all of them.
#List: {
	#do:       "list"
	#provider: "kube"
	$params: {
		cluster: *"" | string
		resource: {
			apiVersion: string
			kind:       string
		}
		filter?: {
			namespace: *"" | string
			matchingLabels?: {...}
		}
	}
	$returns?: {
		values?: {...}
		err?: string
		...
	}
	...
}

// Changes a live object. In a step, `patch` follows the rules of a trait's patch. In a
// component it is {type: "merge", "json" or "strategic", data}.
#Patch: {
	#do:       "patch"
	#provider: "kube"
	$params: {
		cluster: *"" | string
		value?: {...}
		resource?: {...}
		patch: {...}
	}
	$returns?: {
		result?: {...}
		...
	}
	...
}

// Deletes the named object or, with `filter`, all of the kind that match. That is in one
// namespace: the filter's, or else that of `value`.
#Delete: {
	#do:       "delete"
	#provider: "kube"
	$params: {
		cluster: *"" | string
		value: {
			apiVersion: string
			kind:       string
			metadata: {
				name?: string
				// No default here, which would cancel that of a parameter.
				namespace?: string
			}
		}
		filter?: {
			namespace?: string
			matchingLabels?: {...}
		}
	}
	$returns?: {
		value?: {...}
		err?: string
	}
	...
}
