// +usage=Name of the volume
name: string
// +usage=Where it appears in the container
mountPath: string
// +usage=Mount only this path of the volume
subPath?: string
// +usage=Forbid writes
readOnly?: bool
// +usage=How mounts below it are shared with the host
mountPropagation?: "None" | "HostToContainer" | "Bidirectional"
