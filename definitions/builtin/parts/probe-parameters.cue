// +usage=Check that restarts the container when it fails
livenessProbe?: #Probe
// +usage=Check that keeps traffic away while it fails
readinessProbe?: #Probe
