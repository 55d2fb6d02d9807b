package rollout

import probes "vela/probe"

#Scope: {
	// +usage=The components to release; all by default
	components?: [...string]
	// +usage=The policies that place and override the components, as in a deploy step
	policies?: [...string]
}

#Release: {
	#Scope
	// +usage=Probes that are sampled while the new version has traffic. They may use $(canary.service), $(canary.pods), $(stable.service) and $(stable.pods)
	analysis?: [...probes.#Spec]
	// +usage=What a failed probe or a missed deadline leads to; rollback by default
	onFailure?: "rollback" | "suspend"
	// +usage=What an inconclusive probe leads to; rollback by default
	onInconclusive?: "rollback" | "suspend"
	// +usage=How long pods may take to come up and routers to answer; 10m by default
	progressDeadline?: string
	// +usage=How long routers take to follow a change; 10s by default
	settle?: string
	// +usage=How long new pods outlive their last request; 30s by default
	drain?: string
}

#Services: {
	// +usage=Services that select the pods and are not the Application's, which the release may change too
	services?: [...string]
	// +usage=Services that select the pods and are to be left alone, so that they reach both versions
	ignoreServices?: [...string]
}

#Stage: {
	// +usage=The percentage of traffic for the new version
	weight: int
	// +usage=How many new pods to run, or a percentage such as "25%"; by default it follows the weight
	replicas?: int | string
	// +usage=Requests with all of these headers go to the new version, whatever the weight
	headers?: [string]: string
	// +usage=The least time that the stage lasts
	pause?: string
	// +usage=Suspend the step at the stage's end, until it is resumed
	approval?: bool
}

#CanarySpec: {
	#Release
	// +usage=The shares of traffic that the new version gets in turn
	stages: [...#Stage]
	// +usage=What splits the traffic; by default the route that a component renders, or else the numbers of pods
	traffic?: {
		// +usage=The name of an HTTPRoute
		httpRoute?: string
		// +usage=The name of an Ingress of ingress-nginx
		ingress?: string
		// +usage=Give {} to split by the numbers of pods, even if there is a route
		replicas?: {}
		#Services
	}
	// +usage=With false the release stays open at its last stage, for a later step to continue
	promote: *true | bool
	// +usage=Without a route, add the new pods to the old ones and replace none
	keepStable?: bool
}

#BlueGreenSpec: {
	#Release
	// +usage=Probes that must pass before the new version gets any traffic
	preview?: [...probes.#Spec]
	// +usage=Suspend the step before the switch, until it is resumed
	approval?: bool
	// +usage=How long the old version stays at full size after the switch; 0s by default
	hold?: string
	// +usage=How long both versions serve before the switch; 0s by default
	overlap?: string
	// +usage=Which Services to switch, besides the Application's own
	traffic?: #Services
}

#RollbackSpec: {
	// +usage=The components to roll back; all by default
	components?: [...string]
	// +usage=The name of an ApplicationRevision, or lastSucceeded
	to: *"lastSucceeded" | string
}

// Releases components stage by stage, while the step waits. A release that is rolled back fails the step.
#Canary: {
	#do:       "canary"
	#provider: "rollout"
	$params:   #CanarySpec
	...
}

// Promotes the open release of some components, and applies them.
#Promote: {
	#do:       "promote"
	#provider: "rollout"
	$params:   #Scope
	...
}

// Starts the new version beside the old, and then switches the Services.
#BlueGreen: {
	#do:       "blue-green"
	#provider: "rollout"
	$params:   #BlueGreenSpec
	...
}

// Aborts an open release, or else applies an earlier revision's components. It then fails the step.
#Rollback: {
	#do:       "rollback"
	#provider: "rollout"
	$params:   #RollbackSpec
	...
}
