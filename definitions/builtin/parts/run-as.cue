// +usage=Refuse to run as root
runAsNonRoot: *true | bool
// +usage=User ID to run as
runAsUser?: int
// +usage=Group ID to run as
runAsGroup?: int
