"ref-objects": {
	type:        "component"
	description: "Copies of objects that already exist."
	labels: "ui-hidden": "true"
	attributes: {
		workload: type: "autodetects.core.oam.dev"
		status: {
			healthPolicy: {
				_isDeployment: context.output.apiVersion == "apps/v1" && context.output.kind == "Deployment"
				if !_isDeployment {isHealth: true}
				if _isDeployment {
					@include(replicas-health)
				}
			}
			customStatus: {
				if context.output.apiVersion == "apps/v1" && context.output.kind == "Deployment" {
					@include(replicas-message)
				}
			}
		}
	}
}

template: {
	parameter: {
		// +usage=The objects to copy. The controller puts what it finds in their place
		objects?: [...{
			// +usage=Resource type, such as "secret"
			resource?: string
			// +usage=API group of the resource type
			group?: string
			// +usage=Name of the object; the component's if neither this nor labelSelector is given
			name?: string
			// +usage=Namespace to look in; the Application's if not given
			namespace?: string
			// +usage=Cluster to look in; the Application's if not given
			cluster?: string
			// +usage=Labels that select the objects
			labelSelector?: [string]: string
			...
		}]
		// +usage=Addresses of manifests
		urls?: [...string]
	}

	@include(objects)
	errs: [if parameter.objects[0] == _|_ {"no object was found to copy"}]
}
