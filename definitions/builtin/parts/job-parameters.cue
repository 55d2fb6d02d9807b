@include(pod-parameters)
@include(metadata-parameters)
// +usage=How many pods run side by side, and have to succeed
// +short=c
count: *1 | int
// +usage=Whether a failed container is restarted in its pod: Never or OnFailure
restart: *"Never" | "OnFailure"
