import (
	"vela/builtin"
	"vela/kube"
)

"apply-deployment": {
	type:        "workflow-step"
	description: "Applies a Deployment named after the step, and waits until its pods are ready."
	annotations: category: "Resource Management"
}

template: {
	parameter: {
		// +usage=The container's image
		image: string
		// +usage=How many pods to run
		replicas: *1 | int
		// +usage=The container's command
		cmd?: [...string]
		// +usage=The cluster to apply it to; by default the local one
		cluster: *"" | string
	}

	let podLabels = {"workflow.oam.dev/step-name": "\(context.name)-\(context.stepName)"}

	output: kube.#Apply & {
		$params: {
			cluster: parameter.cluster
			value: {
				apiVersion: "apps/v1"
				kind:       "Deployment"
				metadata: {name: context.stepName, namespace: context.namespace}
				spec: {
					replicas: parameter.replicas
					selector: matchLabels: podLabels
					template: {
						metadata: labels: podLabels
						spec: containers: [{
							name:  context.stepName
							image: parameter.image
							if parameter.cmd != _|_ {
								command: parameter.cmd
							}
						}]
					}
				}
			}
		}
	}

	// Kubernetes leaves out a count of zero.
	_ready: *output.$returns.value.status.readyReplicas | 0

	wait: builtin.#ConditionalWait & {
		$params: {
			continue: _ready == parameter.replicas
			message:  "Deployment \(context.stepName) has \(_ready) of \(parameter.replicas) replicas ready"
		}
	}
}
