#Source: close({
	// +usage=The value itself
	value: string
}) | close({
	// +usage=Where it is kept, in the workflow's namespace
	secretRef: {
		// +usage=The Secret's name
		name: string
		// +usage=The key that holds it
		key: string
	}
})

// A text that is given in place, or kept in a Secret.
#Text: {
	from: {...}
	text: string
	if from.value != _|_ {
		text: from.value
	}
	if from.secretRef != _|_ {
		secret: kube.#Get & {
			$params: resource: {
				apiVersion: "v1"
				kind:       "Secret"
				metadata: {name: from.secretRef.name, namespace: context.namespace}
			}
		}
		text: strings.TrimSpace("\(base64.Decode(null, secret.$returns.data[from.secretRef.key]))")
	}
}
