_wanted: context.output.spec.replicas
_rolledOut: (*context.output.status.observedGeneration | 0) >= context.output.metadata.generation &&
	(*context.output.status.replicas | 0) == _wanted &&
	(*context.output.status.updatedReplicas | 0) == _wanted &&
	(*context.output.status.readyReplicas | 0) == _wanted
isHealth: context.output.metadata.annotations["app.oam.dev/disable-health-check"] != _|_ || _rolledOut
