if parameter.port != _|_ if parameter.ports != _|_ {$ignored: port: "ports is given"}
