labels: {
	@include(owner-labels)
}
if parameter.labels != _|_ {labels: parameter.labels}
if parameter.annotations != _|_ {annotations: parameter.annotations}
