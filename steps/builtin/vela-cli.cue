import (
	"strings"
	"vela/builtin"
	"vela/kube"
	"vela/util"
)

"vela-cli": {
	type:        "workflow-step"
	description: "Runs a command in a Job, and fails if the Job does."
	annotations: category: "Scripts & Commands"
}

template: {
	parameter: {
		// +usage=The command and its arguments
		command: [...string]
		// +usage=The image to run it in
		image: *"oamdev/vela-cli:v1.6.4" | string
		// +usage=The account to run as; by default that of the workflow's namespace. With kubevela-vela-core, the Job runs in vela-system
		serviceAccountName?: string
		// +usage=Volumes to mount
		storage?: {
			// +usage=Secrets
			secret?: [...{
				// +usage=A name for the volume
				name: string
				// +usage=Where to mount it
				mountPath: string
				// +usage=The one file of it to mount
				subPath?: string
				// +usage=The Secret's name
				secretName: string
				// +usage=The permissions of its files
				defaultMode: *420 | int
				// +usage=The keys to mount; by default all
				items?: [...{
					key:  string
					path: string
					mode: *511 | int
				}]
			}]
			// +usage=Paths on the node
			hostPath?: [...{
				// +usage=A name for the volume
				name: string
				// +usage=Where to mount it
				mountPath: string
				// +usage=The path on the node
				path: string
				// +usage=What must be there
				type: *"Directory" | "DirectoryOrCreate" | "FileOrCreate" | "File" | "Socket" | "CharDevice" | "BlockDevice"
			}]
		}
	}

	let secrets = [if parameter.storage.secret != _|_ for entry in parameter.storage.secret {entry}]
	let hostPaths = [if parameter.storage.hostPath != _|_ for entry in parameter.storage.hostPath {entry}]

	// A Job's name goes into a label, so it has at most 63 characters.
	_fullName: "\(context.name)-\(context.stepName)"
	_stem:     strings.TrimRight(strings.SliceRunes(_fullName, 0, [if len(_fullName) > 52 {52}, len(_fullName)][0]), "-.")
	_jobName:  "\(_stem)-\(context.stepSessionID)"
	_labels: "workflow.oam.dev/step-name": _stem
	_namespace: [
		if parameter.serviceAccountName != _|_ if parameter.serviceAccountName == "kubevela-vela-core" {"vela-system"},
		context.namespace,
	][0]

	// Entries may share a name, to mount one volume in several places. The first describes it.
	_volumes: [
		for i, entry in secrets if len([for j, other in secrets if j < i && other.name == entry.name {j}]) == 0 {
			name: "secret-\(entry.name)"
			secret: {
				secretName:  entry.secretName
				defaultMode: entry.defaultMode
				if entry.items != _|_ {
					items: entry.items
				}
			}
		},
		for i, entry in hostPaths if len([for j, other in hostPaths if j < i && other.name == entry.name {j}]) == 0 {
			name: "hostpath-\(entry.name)"
			hostPath: {path: entry.path, type: entry.type}
		},
	]
	_mounts: [
		for entry in secrets {
			name:      "secret-\(entry.name)"
			mountPath: entry.mountPath
			if entry.subPath != _|_ {
				subPath: entry.subPath
			}
		},
		for entry in hostPaths {
			name:      "hostpath-\(entry.name)"
			mountPath: entry.mountPath
		},
	]

	job: kube.#Apply & {
		$params: value: {
			apiVersion: "batch/v1"
			kind:       "Job"
			metadata: {name: _jobName, namespace: _namespace}
			spec: {
				backoffLimit: 2
				template: {
					metadata: labels: _labels
					spec: {
						restartPolicy: "Never"
						if parameter.serviceAccountName != _|_ {
							serviceAccountName: parameter.serviceAccountName
						}
						containers: [{name: "vela", image: parameter.image, command: parameter.command, volumeMounts: _mounts}]
						volumes: _volumes
					}
				}
			}
		}
	}

	log: util.#Log & {$params: source: resources: [{namespace: _namespace, labelSelector: _labels}]}

	fail: {
		if job.$returns.value.status.conditions != _|_
		for condition in job.$returns.value.status.conditions
		if condition.type == "Failed" && condition.status == "True" {
			failed: builtin.#Fail & {$params: message: "Job \(_jobName) failed: \(*condition.message | "no reason is given")"}
		}
	}

	wait: builtin.#ConditionalWait & {
		$params: {
			continue: job.$returns.value.status.succeeded > 0
			message:  "Job \(_jobName) has not finished"
		}
	}
}
