kind: "HorizontalPodAutoscaler"
metadata: name: context.name
spec: {
	scaleTargetRef: {apiVersion: parameter.targetAPIVersion, kind: parameter.targetKind, name: context.name}
	minReplicas: parameter.min
	maxReplicas: parameter.max
}
