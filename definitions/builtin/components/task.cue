task: {
	type:        "component"
	description: "A container that runs to completion, as a Job."
	attributes: {
		workload: {type: "jobs.batch", definition: {apiVersion: "batch/v1", kind: "Job"}}
		status: {
			healthPolicy: {
				isHealth: (*context.output.status.succeeded | 0) >= (*context.output.spec.completions | context.output.spec.parallelism)
			}
			customStatus: {
				_active:    *context.output.status.active | 0
				_failed:    *context.output.status.failed | 0
				_succeeded: *context.output.status.succeeded | 0
				message:    "Active/Failed/Succeeded:\(_active)/\(_failed)/\(_succeeded)"
			}
		}
	}
}

template: {
	parameter: {
		@include(job-parameters)
	}
	@include(pod-support)

	output: {
		apiVersion: "batch/v1"
		kind:       "Job"
		metadata: name: "\(context.appName)-\(context.name)"
		spec: {
			@include(job-spec)
		}
	}
}
