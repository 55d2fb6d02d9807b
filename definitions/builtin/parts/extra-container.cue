name: parameter.name
@include(process)
if parameter.args != _|_ {args: parameter.args}
