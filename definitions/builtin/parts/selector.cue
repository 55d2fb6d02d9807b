// An object is selected if it matches a value of every list that is given.
#Selector: {
	// +usage=Names of components
	componentNames?: [...string]
	// +usage=Types of components; selects only their workloads
	componentTypes?: [...string]
	// +usage=WORKLOAD or TRAIT
	oamTypes?: [...string]
	// +usage=Types of traits
	traitTypes?: [...string]
	// +usage=Kinds of objects
	resourceTypes?: [...string]
	// +usage=Names of objects
	resourceNames?: [...string]
}
