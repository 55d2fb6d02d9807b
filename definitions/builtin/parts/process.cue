image: parameter.image
if parameter.cmd != _|_ {command: parameter.cmd}
if parameter.env != _|_ {env: parameter.env}
