healthPolicy: {
	@include(replicas-health)
}
customStatus: {
	@include(replicas-message)
}
