// +usage=Permission bits of the files
defaultMode: *420 | int
// +usage=The keys to mount, if not all, and their paths
items?: [...{key: string, path: string, mode: *511 | int}]
