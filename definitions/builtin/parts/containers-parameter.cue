parameter: *#Settings | close({
	// +usage=The same settings, for several containers
	containers: [...#Settings]
})
_settings: [if parameter.containers != _|_ {parameter.containers}, [parameter]][0]
@include(container-patch)
