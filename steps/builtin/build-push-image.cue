import (
	"strings"
	"vela/builtin"
	"vela/kube"
	"vela/util"
)

"build-push-image": {
	type:        "workflow-step"
	description: "Builds an image with Kaniko and pushes it. It fails if the build does."
	annotations: category: "CI Integration"
}

template: {
	parameter: {
		// +usage=The build context: a URL that Kaniko takes, or a Git repository
		context: string | close({
			// +usage=The repository, such as github.com/example/app
			git: string
			// +usage=The branch
			branch: *"master" | string
		})
		// +usage=The image to push
		image: string
		// +usage=The Dockerfile, within the context
		dockerfile: *"./Dockerfile" | string
		// +usage=Kaniko's image
		kanikoExecutor: *"oamdev/kaniko-executor:v1.9.1" | string
		// +usage=The platform to build for
		platform?: string
		// +usage=Build arguments, as NAME=value
		buildArgs?: [...string]
		// +usage=Secrets in the workflow's namespace
		credentials?: {
			// +usage=The token for Git
			git?: {
				name: string
				key:  string
			}
			// +usage=The Docker configuration for the registry
			image?: {
				name: string
				key:  *".dockerconfigjson" | string
			}
		}
		// +usage=How much Kaniko logs
		verbosity: *"info" | "panic" | "fatal" | "error" | "warn" | "debug" | "trace"
	}

	_source: [
		if parameter.context.git != _|_ {
			"git://\(strings.TrimPrefix(parameter.context.git, "git://"))#refs/heads/\(parameter.context.branch)"
		},
		parameter.context,
	][0]
	_pod: {name: "\(context.name)-\(context.stepSessionID)-kaniko", namespace: context.namespace}

	kaniko: kube.#Apply & {
		$params: value: {
			apiVersion: "v1"
			kind:       "Pod"
			metadata:   _pod
			spec: {
				restartPolicy: "Never"
				containers: [{
					name:  "kaniko"
					image: parameter.kanikoExecutor
					args: [
						"--dockerfile=\(parameter.dockerfile)",
						"--context=\(_source)",
						"--destination=\(parameter.image)",
						"--verbosity=\(parameter.verbosity)",
						if parameter.platform != _|_ {"--customPlatform=\(parameter.platform)"},
						if parameter.buildArgs != _|_ for argument in parameter.buildArgs {"--build-arg=\(argument)"},
					]
					if parameter.credentials.git != _|_ {
						env: [{name: "GIT_TOKEN", valueFrom: secretKeyRef: parameter.credentials.git}]
					}
					if parameter.credentials.image != _|_ {
						volumeMounts: [{name: "registry", mountPath: "/kaniko/.docker/"}]
					}
				}]
				if parameter.credentials.image != _|_ {
					volumes: [{
						name: "registry"
						secret: {
							secretName: parameter.credentials.image.name
							items: [{key: parameter.credentials.image.key, path: "config.json"}]
						}
					}]
				}
			}
		}
	}

	log: util.#Log & {$params: source: resources: [_pod]}

	read: kube.#Read & {$params: value: {apiVersion: "v1", kind: "Pod", metadata: _pod}}

	_phase: *read.$returns.value.status.phase | "Pending"

	fail: {
		if _phase == "Failed" {
			failed: builtin.#Fail & {$params: message: "The build failed; see the log of Pod \(_pod.name)"}
		}
	}

	wait: builtin.#ConditionalWait & {
		$params: {
			continue: _phase == "Succeeded"
			message:  "Pod \(_pod.name) is \(_phase)"
		}
	}
}
