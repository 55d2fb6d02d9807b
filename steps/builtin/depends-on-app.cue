import (
	"encoding/yaml"
	"strings"
	"vela/builtin"
	"vela/kube"
)

"depends-on-app": {
	type:        "workflow-step"
	description: "Waits until another Application is running. A missing one is applied from the ConfigMap of its name, if there is one."
	annotations: category: "Application Delivery"
}

template: {
	parameter: {
		// +usage=The Application's name
		name: string
		// +usage=Its namespace
		namespace: string
	}

	let identity = {name: parameter.name, namespace: parameter.namespace}
	let title = "Application \(parameter.namespace)/\(parameter.name)"

	dependsOn: kube.#Read & {
		$params: value: {apiVersion: "core.oam.dev/v1beta1", kind: "Application", metadata: identity}
	}

	load: {
		if dependsOn.$returns.err != _|_ {
			if !strings.HasSuffix(dependsOn.$returns.err, "not found") {
				unreadable: builtin.#Fail & {$params: message: dependsOn.$returns.err}
			}
			configMap: kube.#Read & {$params: value: {apiVersion: "v1", kind: "ConfigMap", metadata: identity}}
			if configMap.$returns.value.data.application != _|_ {
				apply: kube.#Apply & {$params: value: yaml.Unmarshal(configMap.$returns.value.data.application)}
			}
		}
	}

	_app: *load.apply.$returns.value | dependsOn.$returns.value

	wait: builtin.#ConditionalWait & {
		$params: {
			continue: _app.status.status == "running"
			message: [
				if _app.status.status != _|_ {"\(title) is \(_app.status.status)"},
				if dependsOn.$returns.err != _|_ && load.apply == _|_ {"\(title) does not exist"},
				"\(title) has not started",
			][0]
		}
	}
}
