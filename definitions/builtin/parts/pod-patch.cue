// _pod patches the pod's spec, wherever the workload has it.
_inJob: context.output.spec.jobTemplate != _|_
_isPod: context.output.apiVersion == "v1" && context.output.kind == "Pod"
patch: {
	if _inJob {spec: jobTemplate: spec: template: spec: _pod}
	if _isPod {spec: _pod}
	if !_inJob && !_isPod {spec: template: spec: _pod}
}
