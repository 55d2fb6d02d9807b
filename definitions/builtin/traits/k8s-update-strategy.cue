import "strconv"

"k8s-update-strategy": {
	type:        "trait"
	description: "Says how a Deployment, StatefulSet or DaemonSet replaces its pods."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps"]
	}
}

template: {
	parameter: {
		// +usage=API version of the workload; not used
		targetAPIVersion: *"apps/v1" | string
		// +usage=Kind of the workload. If not given, that of a StatefulSet or DaemonSet is seen, and any other is taken for a Deployment
		targetKind?: "Deployment" | "StatefulSet" | "DaemonSet"
		// +usage=How pods are replaced
		strategy: {
			// +usage=Recreate is only for a Deployment, and OnDelete only for the others
			type: *"RollingUpdate" | "Recreate" | "OnDelete"
			rollingStrategy?: {
				// +usage=Pods above the wanted number, as a count or a percentage; 25%, or 0 for a DaemonSet
				maxSurge?: string | int
				// +usage=Pods that may be missing, as a count or a percentage; 25%, or 0 for a DaemonSet that surges
				maxUnavailable?: string | int
				// +usage=For a StatefulSet, the lowest ordinal that is updated; 0 if not given
				partition?: int
			}
		}
	}

	_kind: [
		if parameter.targetKind != _|_ {parameter.targetKind},
		if context.output.kind == "StatefulSet" || context.output.kind == "DaemonSet" {context.output.kind},
		"Deployment",
	][0]
	_type: parameter.strategy.type
	_suited: _type != [if _kind == "Deployment" {"OnDelete"}, "Recreate"][0]
	if !_suited {$ignored: strategy: "a \(_kind) has none of type \(_type)"}

	// Kubernetes reads a string as a percentage, so a count in quotes becomes a number.
	_given: {
		if parameter.strategy.rollingStrategy != _|_ for name, amount in parameter.strategy.rollingStrategy {
			(name): [if "\(amount)" =~ "^[0-9]+$" {strconv.Atoi("\(amount)")}, amount][0]
		}
	}

	// A DaemonSet either surges or lets pods be missing.
	_surge: [if _given.maxSurge != _|_ {_given.maxSurge}, if _kind == "DaemonSet" {0}, "25%"][0]
	_unavailable: [
		if _given.maxUnavailable != _|_ {_given.maxUnavailable},
		if _kind == "DaemonSet" if "\(_surge)" !~ "^0%?$" {0},
		"25%",
	][0]

	_strategy: {
		type: _type
		if _type == "RollingUpdate" {
			if _kind == "StatefulSet" {rollingUpdate: partition: [if _given.partition != _|_ {_given.partition}, 0][0]}
			if _kind != "StatefulSet" {rollingUpdate: {maxSurge: _surge, maxUnavailable: _unavailable}}
		}
	}
	patch: spec: {
		if _suited && _kind == "Deployment" {
			// +patchStrategy=retainKeys
			strategy: _strategy
		}
		if _suited && _kind != "Deployment" {
			// +patchStrategy=retainKeys
			updateStrategy: _strategy
		}
	}
}
