if parameter.cpu != _|_ {resources: limits: cpu: parameter.cpu}
if parameter.memory != _|_ {resources: limits: memory: parameter.memory}
