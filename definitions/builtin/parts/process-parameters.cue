// +usage=Container image
// +short=i
image: string
// +usage=Command to run in place of the image's entrypoint
cmd?: [...string]
@include(env-parameter)
