@include(probe)
if parameter.volumes != _|_ if parameter.volumeMounts != _|_ {$ignored: volumes: "volumeMounts is given"}
