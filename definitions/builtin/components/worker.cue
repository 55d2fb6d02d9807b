worker: {
	type:        "component"
	description: "A long-running container that takes no traffic, as a Deployment."
	labels: "ui-hidden": "true"
	attributes: {
		workload: {type: "deployments.apps", definition: {apiVersion: "apps/v1", kind: "Deployment"}}
		status: {
			@include(replicas-status)
		}
	}
}

template: {
	parameter: {
		@include(pod-parameters)
	}
	@include(pod-support)

	output: {
		apiVersion: "apps/v1"
		kind:       "Deployment"
		spec: {
			selector: matchLabels: "app.oam.dev/component": context.name
			template: {
				metadata: labels: {
					@include(owner-labels)
				}
				spec: {
					@include(pod)
					containers: [{
						@include(limits)
					}]
				}
			}
		}
	}
}
