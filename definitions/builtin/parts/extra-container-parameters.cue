// +usage=Name of the container
name: string
@include(process-parameters)
// +usage=Arguments to the command
args?: [...string]
