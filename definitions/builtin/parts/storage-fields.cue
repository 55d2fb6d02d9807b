// +usage=Mount only this path of the volume
subPath?: string
// +usage=Forbid writes
readOnly: *false | bool
// +usage=How mounts below it are shared with the host
mountPropagation?: "None" | "HostToContainer" | "Bidirectional"
