import (
	"strconv"
	"strings"
	"vela/builtin"
	"vela/kube"
	"vela/time"
)

"restart-workflow": {
	type:        "workflow-step"
	description: "Schedules the Application's workflow to run again, once or repeatedly."
	annotations: category: "Workflow Control"
	labels: scope:         "Application"
}

template: {
	parameter: {
		// +usage=Run again at this time, in RFC 3339
		at?: string & =~"^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[+-]\\d\\d:\\d\\d)$"
		// +usage=Run again this long after this step: digits, then s, m, h or d
		after?: string & =~"^\\d+[smhd]$"
		// +usage=Run again this long after each run ends: digits, then s, m, h or d
		every?: string & =~"^\\d+[smhd]$"
	}

	_given: [for name in ["at", "after", "every"] if parameter[name] != _|_ {parameter[name]}]

	validate: {
		if len(_given) != 1 {
			fail: builtin.#Fail & {$params: message: "Give exactly one of at, after and every; there are \(len(_given))"}
		}
	}

	schedule: {
		if len(_given) == 1 {
			if parameter.at != _|_ {
				text: parameter.at
			}
			if parameter.every != _|_ {
				// The annotation takes a Go duration, which has no days.
				text: [if strings.HasSuffix(parameter.every, "d") {"\(24*strconv.Atoi(strings.TrimSuffix(parameter.every, "d")))h"}, parameter.every][0]
			}
			if parameter.after != _|_ {
				let unit = strings.TrimLeft(parameter.after, "0123456789")
				let seconds = strconv.Atoi(strings.TrimSuffix(parameter.after, unit)) * {s: 1, m: 60, h: 3600, d: 86400}[unit]
				now: time.#Now
				due: time.#TimestampToDate & {$params: timestamp: now.$returns.timestamp + seconds}
				text: due.$returns.date
			}
		}
	}

	// KubeVela starts a Job here. The name stays, for the outputs that refer to it.
	job: kube.#Patch & {
		$params: {
			value: {
				apiVersion: "core.oam.dev/v1beta1"
				kind:       "Application"
				metadata: {name: context.name, namespace: context.namespace}
			}
			patch: metadata: annotations: {
				// +patchStrategy=retainKeys
				"app.oam.dev/restart-workflow": schedule.text
			}
		}
	}
}
