if parameter.livenessProbe != _|_ {livenessProbe: parameter.livenessProbe}
if parameter.readinessProbe != _|_ {readinessProbe: parameter.readinessProbe}
