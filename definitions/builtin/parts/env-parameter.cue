// +usage=Environment variables
env?: [...{
	// +usage=Name of the variable
	name: string
	// +usage=Its value
	value?: string
	// +usage=Where to read the value from: secretKeyRef, configMapKeyRef, fieldRef or resourceFieldRef
	valueFrom?: {
		// +usage=A key of a Secret
		secretKeyRef?: {name: string, key: string, optional?: bool}
		// +usage=A key of a ConfigMap
		configMapKeyRef?: {name: string, key: string, optional?: bool}
		...
	}
}]
