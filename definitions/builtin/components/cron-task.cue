"cron-task": {
	type:        "component"
	description: "A container that runs to completion on a schedule, as a CronJob."
	attributes: workload: type: "autodetects.core.oam.dev"
}

template: {
	parameter: {
		// +usage=When to run, in cron format
		schedule: string
		@include(job-parameters)
		// +usage=Start no new runs
		suspend: *false | bool
		// +usage=What to do when a run is due and the last has not ended
		concurrencyPolicy: *"Allow" | "Forbid" | "Replace"
		// +usage=How many successful Jobs to keep
		successfulJobsHistoryLimit: *3 | int
		// +usage=How many failed Jobs to keep
		failedJobsHistoryLimit: *1 | int
		// +usage=Retries before a run has failed
		backoffLimit: *6 | int
		// +usage=How many seconds late a run may still start
		startingDeadlineSeconds?: int
		// +usage=How many seconds a run may take
		activeDeadlineSeconds?: int
		// +usage=Seconds after which a finished Job is deleted
		ttlSecondsAfterFinished?: int
		// +usage=Entries for the pods' /etc/hosts
		hostAliases?: [...{ip: string, hostnames: [...string]}]
	}
	@include(pod-support)

	output: {
		// The vela CLI renders with a minor version of 0.
		apiVersion: [if context.clusterVersion.minor > 0 && context.clusterVersion.minor < 25 {"batch/v1beta1"}, "batch/v1"][0]
		kind: "CronJob"
		spec: {
			schedule:                   parameter.schedule
			suspend:                    parameter.suspend
			concurrencyPolicy:          parameter.concurrencyPolicy
			successfulJobsHistoryLimit: parameter.successfulJobsHistoryLimit
			failedJobsHistoryLimit:     parameter.failedJobsHistoryLimit
			if parameter.startingDeadlineSeconds != _|_ {startingDeadlineSeconds: parameter.startingDeadlineSeconds}
			jobTemplate: {
				metadata: {
					@include(metadata)
				}
				spec: {
					@include(job-spec)
					backoffLimit: parameter.backoffLimit
					if parameter.activeDeadlineSeconds != _|_ {activeDeadlineSeconds: parameter.activeDeadlineSeconds}
					if parameter.ttlSecondsAfterFinished != _|_ {ttlSecondsAfterFinished: parameter.ttlSecondsAfterFinished}
					if parameter.hostAliases != _|_ {template: spec: hostAliases: parameter.hostAliases}
				}
			}
		}
	}
}
