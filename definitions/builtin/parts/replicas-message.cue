message: "Ready:\(*context.output.status.readyReplicas | 0)/\(context.output.spec.replicas)"
