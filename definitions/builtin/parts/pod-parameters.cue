@include(process-parameters)
// +usage=When to pull the image
imagePullPolicy?: "Always" | "Never" | "IfNotPresent"
// +usage=Secrets that hold registry credentials
imagePullSecrets?: [...string]
// +usage=CPU to request and to be limited to, such as "500m"
cpu?: string
// +usage=Memory to request and to be limited to, such as "512Mi"
memory?: string
// +usage=Volumes to mount, by their source
volumeMounts?: {
	// +usage=Existing claims
	pvc?: [...{
		@include(mount-fields)
		claimName: string
	}]
	// +usage=Existing ConfigMaps
	configMap?: [...{
		@include(mount-fields)
		cmName: string
		@include(file-fields)
	}]
	// +usage=Existing Secrets
	secret?: [...{
		@include(mount-fields)
		secretName: string
		@include(file-fields)
	}]
	// +usage=Scratch directories
	emptyDir?: [...{
		@include(mount-fields)
		medium: *"" | "Memory"
	}]
	// +usage=Paths of the node
	hostPath?: [...{
		@include(mount-fields)
		path: string
	}]
}
// +usage=Deprecated, and not used if volumeMounts is given
volumes?: [...{
	@include(mount-fields)
	type: *"emptyDir" | "pvc" | "configMap" | "secret"
	if type == "pvc" {claimName: string}
	if type == "configMap" {cmName: string}
	if type == "secret" {secretName: string}
	if type == "configMap" || type == "secret" {
		@include(file-fields)
	}
	if type == "emptyDir" {medium: *"" | "Memory"}
}]
@include(probe-parameters)
