// +usage=Name of the object
name: string
// +usage=Use an existing object, and create none
mountOnly: *false | bool
@include(storage-fields)
