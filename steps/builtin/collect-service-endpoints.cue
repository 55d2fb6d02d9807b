import (
	"vela/builtin"
	"vela/query"
)

"collect-service-endpoints": {
	type:        "workflow-step"
	description: "Waits until an Application can be reached, and puts the first address in `value`."
	annotations: category: "Application Delivery"
	labels: scope:         "Application"
}

template: {
	parameter: {
		// +usage=The Application's name; by default this one's
		name: *context.name | string
		// +usage=Its namespace; by default this one's
		namespace: *context.namespace | string
		// +usage=Only the endpoints of these components
		components?: [...string]
		// +usage=Only those with this port
		port?: int
		// +usage=Only those whose port has this name
		portName?: string
		// +usage=With true, only those that can be reached from outside the cluster
		outer?: bool
		// +usage=The scheme of `value.url`
		protocal: *"http" | "https"
	}

	collect: query.#CollectServiceEndpoints & {
		$params: app: {
			name:      parameter.name
			namespace: parameter.namespace
			if parameter.components != _|_ {
				filter: components: parameter.components
			}
		}
	}

	outputs: endpoints: [
		for found in collect.$returns.list
		let at = found.endpoint
		if (*parameter.port | at.port) == at.port
		let portName = *at.portName | ""
		if (*parameter.portName | "\(portName)") == portName
		if !((*parameter.outer | false) && (*at.inner | false)) {
			found
		},
	]

	wait: builtin.#ConditionalWait & {
		$params: {
			continue: len(outputs.endpoints) > 0
			message:  "Application \(parameter.namespace)/\(parameter.name) has no matching endpoint"
		}
	}

	value: {
		if len(outputs.endpoints) > 0 {
			endpoint: outputs.endpoints[0].endpoint
			url:      "\(parameter.protocal)://\(endpoint.host):\(endpoint.port)"
		}
	}
}
