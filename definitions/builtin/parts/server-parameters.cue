@include(pod-parameters)
@include(metadata-parameters)
// +usage=Deprecated: one container port, not used if ports is given
// +short=p
port?: int
// +usage=Label the pods with the component's revision
addRevisionLabel: *false | bool
// +usage=Entries for the pods' /etc/hosts
hostAliases?: [...{ip: string, hostnames: [...string]}]
