import "encoding/json"

nocalhost: {
	type:        "trait"
	description: "Prepares the workload for development with Nocalhost."
	labels: "ui-hidden": "true"
	attributes: {
		@include(pod-trait)
	}
}

template: {
	parameter: {
		// +usage=Port of the application
		port: int
		// +usage=Image to develop in, or one of go, java, python, node and ruby
		image: string
		// +usage=Kind of the workload, in lower case
		serviceType: *"deployment" | string
		// +usage=Repository of the source code
		gitUrl?: string
		// +usage=Shell in the development container
		shell: *"bash" | string
		// +usage=Where the source code is put
		workDir: *"/home/nocalhost-dev" | string
		// +usage=StorageClass for persistentVolumeDirs
		storageClass?: string
		// +usage=Directories that outlast the container
		persistentVolumeDirs?: [...{path: string, capacity: string}]
		// +usage=How to run and to debug the application
		command: {
			run: *["sh", "run.sh"] | [...string]
			debug: *["sh", "debug.sh"] | [...string]
		}
		// +usage=Remote debugging
		debug?: remoteDebugPort?: int
		// +usage=Restart the application when files change
		hotReload: *true | bool
		// +usage=Which files are synchronized, and in which direction
		sync: {
			type: *"send" | string
			filePattern: *["./"] | [...string]
			ignoreFilePattern: *[".git", ".vscode", ".idea", ".gradle", "build"] | [...string]
		}
		// +usage=Environment variables of the development container
		env?: [...{name: string, value: string}]
		// +usage=Ports to forward, as "local:remote"; the application's if not given
		portForward?: [...string]
		// +usage=Resources of the development container
		resources: {
			limits: {cpu: *"2" | string, memory: *"2Gi" | string}
			requests: {cpu: *"0.5" | string, memory: *"512Mi" | string}
		}
	}

	_languages: {go: "golang", java: "java", python: "python", node: "node", ruby: "ruby"}
	_verbatim: [
		"gitUrl", "shell", "workDir", "storageClass", "persistentVolumeDirs", "command",
		"debug", "hotReload", "sync", "env", "resources",
	]
	_dev: {
		image: [
			if _languages[parameter.image] != _|_ {
				"nocalhost-docker.pkg.coding.net/nocalhost/dev-images/\(_languages[parameter.image]):latest"
			},
			parameter.image,
		][0]
		portForward: [if parameter.portForward != _|_ {parameter.portForward}, ["\(parameter.port):\(parameter.port)"]][0]
		for field in _verbatim if parameter[field] != _|_ {(field): parameter[field]}
	}

	patch: metadata: annotations: {
		"dev.nocalhost/application-name":      context.appName
		"dev.nocalhost/application-namespace": context.namespace
		"dev.nocalhost": json.Marshal({
			name:        context.name
			serviceType: parameter.serviceType
			containers: [{name: context.name, dev: _dev}]
		})
	}

	outputs: nocalhostService: {
		apiVersion: "v1"
		kind:       "Service"
		metadata: name: context.name
		spec: {
			type: "ClusterIP"
			selector: "app.oam.dev/component": context.name
			ports: [{port: parameter.port, targetPort: parameter.port}]
		}
	}
}
