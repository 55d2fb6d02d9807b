import (
	"encoding/json"
	"list"
)

"kruise-rollout": {
	type:        "trait"
	description: "Has whichever step applies the component release it as a canary, in the kruise-rollout add-on's spelling."
	attributes: appliesToWorkloads: ["*"]
}

template: {
	parameter: {
		// +usage=Go through the steps without any pause or approval
		auto: *false | bool
		// +usage=Without a route, canary adds new pods to the old ones, and batch replaces some
		releaseMode: *"canary" | "batch"
		// +usage=Go through this many steps without pause, and wait for approval at each of the others
		stepPartition?: int
		// +usage=The steps, and what splits the traffic
		canary: {
			// +usage=The shares that the new version gets in turn
			steps: [...{
				// +usage=The percentage of traffic; by default that of the step before
				weight?: int
				// +usage=How many new pods to run, or a percentage such as "25%"
				replicas?: int | string
				// +usage=How many seconds to pause; without it, the step waits for approval
				duration?: int
				// +usage=At most one set of headers, which sends a request to the new version
				matches?: [...{
					// +usage=Each has a name, a value and the type Exact; the keys may be capitalised
					headers: [...{[string]: string}]
				}]
			}]
			// +usage=At most one route; without it, traffic follows the numbers of pods
			trafficRoutings?: [...{
				// +usage=An Ingress of ingress-nginx, or an HTTPRoute
				type: *"ingress" | "nginx" | "gateway" | "aliyun-alb"
				// +usage=The Service of the stable pods, if it is not the Application's
				service?: string
				// +usage=The Ingress; by default the component's name
				ingressName?: string
				// +usage=The HTTPRoute; by default the component's name
				gatewayHTTPRouteName?: string
				// +usage=How many seconds the router takes to follow a change
				gracePeriodSeconds: *5 | int
			}]
		}
		// +usage=Accepted and ignored: the workload is the component's own
		workloadType?: {...}
	}

	_steps: parameter.canary.steps
	_routings: [if parameter.canary.trafficRoutings != _|_ for routing in parameter.canary.trafficRoutings {routing}]
	_unattended: [if parameter.auto {len(_steps)}, if parameter.stepPartition != _|_ {parameter.stepPartition}, 0][0]
	_headers: [for step in _steps {
		[if step.matches != _|_ for match in step.matches for header in match.headers {
			name: [for key, text in header if key == "name" || key == "Name" {text}, ""][0]
			value: [for key, text in header if key == "value" || key == "Value" {text}, ""][0]
			type: [for key, text in header if key == "type" || key == "Type" {text}, "Exact"][0]
		}]
	}]

	_refusals: [
		if !list.Contains(["Deployment", "StatefulSet"], context.output.kind) {"a \(context.output.kind) cannot be released: only a Deployment or a StatefulSet can"},
		if len(_steps) == 0 {"canary.steps: there must be at least one"},
		if len(_routings) > 1 {"canary.trafficRoutings: there may be only one"},
		for routing in _routings if routing.type == "aliyun-alb" {"canary.trafficRoutings: aliyun-alb is not supported; use ingress or gateway"},
		for step in _steps if step.matches != _|_ if len(step.matches) > 1 {"canary.steps: a step may have only one entry in matches"},
		for headers in _headers for header in headers if header.type != "Exact" {"canary.steps: headers match only exactly, and not by \(header.type)"},
	]
	errs: _refusals

	_strategy: {
		keepStable: parameter.releaseMode == "canary"
		stages: [for i, step in _steps {
			weight: [if step.weight != _|_ {step.weight}, list.Max([0, for j, earlier in _steps if j < i if earlier.weight != _|_ {earlier.weight}])][0]
			if step.replicas != _|_ {replicas: step.replicas}
			if len(_headers[i]) > 0 {headers: {for header in _headers[i] {(header.name): header.value}}}
			if i >= _unattended {
				let timed = [if step.duration != _|_ if parameter.stepPartition == _|_ {step.duration}]
				if len(timed) > 0 {pause: "\(timed[0])s"}
				if len(timed) == 0 {approval: true}
			}
		}]
		if len(_routings) == 0 {traffic: replicas: {}}
		for routing in _routings if len(_refusals) == 0 {
			settle: "\(routing.gracePeriodSeconds)s"
			if routing.service != _|_ {traffic: services: [routing.service]}
			if routing.type == "gateway" {traffic: httpRoute: [if routing.gatewayHTTPRouteName != _|_ {routing.gatewayHTTPRouteName}, context.name][0]}
			if routing.type != "gateway" {traffic: ingress: [if routing.ingressName != _|_ {routing.ingressName}, context.name][0]}
		}
	}

	patch: metadata: annotations: "lateen.dev/release-strategy": json.Marshal(_strategy)
}
