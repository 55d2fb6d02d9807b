#Probe: {
	@include(probe-fields)
}
