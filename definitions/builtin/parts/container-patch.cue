// _targets pairs each entry of _settings with its container as it is now.
_requests: [for s in _settings {
	given: s
	name: [if s.containerName != "" {s.containerName}, context.name][0]
}]
_containers: [
	if _inJob {context.output.spec.jobTemplate.spec.template.spec.containers},
	if _isPod {context.output.spec.containers},
	if context.output.spec.template.spec.containers != _|_ {context.output.spec.template.spec.containers},
	[],
][0]
_targets: [for r in _requests for c in _containers if c.name == r.name {given: r.given, container: c}]

_problems: [...string]
errs: [
	for r in _requests if len([for c in _containers if c.name == r.name {c.name}]) == 0 {"container \(r.name) not found"},
	for problem in _problems {problem},
]
@include(pod-patch)
