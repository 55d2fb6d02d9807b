// +usage=Labels for the pods
labels?: [string]: string
// +usage=Annotations for the pods
annotations?: [string]: string
