import (
	"vela/builtin"
	"vela/multicluster"
)

deploy: {
	type:        "workflow-step"
	description: "Applies the components where policies place them, and waits until they are healthy."
	annotations: category: "Application Delivery"
	labels: scope:         "Application"
}

template: {
	parameter: {
		// +usage=With false, the workflow is suspended for approval first
		auto: *true | bool
		// +usage=The policies that place and override the components
		policies: *[] | [...string]
		// +usage=How many components are applied at once
		parallelism: *5 | int & >0
		// +usage=Leave out Terraform components
		ignoreTerraformComponent: *true | bool
	}

	if !parameter.auto {
		suspend: builtin.#Suspend & {
			$params: message: "Waiting approval to the deploy step \"\(context.stepName)\""
		} @step(1)
	}

	deploy: multicluster.#Deploy & {
		$params: {
			policies:                 parameter.policies
			parallelism:              parameter.parallelism
			ignoreTerraformComponent: parameter.ignoreTerraformComponent
		}
	} @step(2)
}
