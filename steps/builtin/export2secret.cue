import (
	"encoding/base64"
	"encoding/json"
	"vela/kube"
)

export2secret: {
	type:        "workflow-step"
	description: "Writes data, or a registry's credentials, to a Secret."
	annotations: category: "Resource Management"
}

template: {
	parameter: {
		// +usage=The Secret's name
		secretName: string
		// +usage=Its namespace; by default the workflow's
		namespace: *context.namespace | string
		// +usage=Its type; by default the one that suits `kind`
		type?: string
		// +usage=Its keys and values, not encoded
		data: {...}
		// +usage=The cluster to write it to; by default the local one
		cluster: *"" | string
		// +usage=With docker-registry, the Secret can be used to pull images
		kind: *"generic" | "docker-registry"
		// +usage=The credentials from which to build .dockerconfigjson
		dockerRegistry?: {
			// +usage=The user's name
			username: string
			// +usage=The user's password
			password: string
			// +usage=The registry
			server: *"https://index.docker.io/v1/" | string
		}
	}

	secret: {
		data: {
			for key, value in parameter.data {
				(key): value
			}
			if parameter.kind == "docker-registry" if parameter.dockerRegistry != _|_ {
				let login = parameter.dockerRegistry
				".dockerconfigjson": json.Marshal({
					auths: (login.server): {
						username: login.username
						password: login.password
						auth:     base64.Encode(null, "\(login.username):\(login.password)")
					}
				})
			}
		}

		apply: kube.#Apply & {
			$params: {
				cluster: parameter.cluster
				value: {
					apiVersion: "v1"
					kind:       "Secret"
					metadata: {name: parameter.secretName, namespace: parameter.namespace}
					stringData: data
					if parameter.type != _|_ {
						type: parameter.type
					}
					if parameter.type == _|_ && parameter.kind == "docker-registry" {
						type: "kubernetes.io/dockerconfigjson"
					}
				}
			}
		}
	}
}
