package op

// Every call here is one of another package, with its arguments and results as plain fields.

import (
	"list"
	"vela/builtin"
	"vela/email"
	"vela/http"
	"vela/kube"
	"vela/metrics"
	"vela/multicluster"
	"vela/oam"
	"vela/time"
	"vela/util"
)

NoExist: _|_
context: _

#Steps: {...}
#Component: {...}
#Placement: {...}
#PlacementDecision: {...}

#ConditionalWait: {#provider: "op", #do: "wait", builtin.#ConditionalWait.$params}
#Suspend: {#provider: "op", #do: "suspend", builtin.#Suspend.$params}
#Fail: {#provider: "op", #do: "fail", builtin.#Fail.$params}
#Break: {#provider: "op", #do: "break", builtin.#Break.$params}
#Message: {#provider: "op", #do: "message", builtin.#Message.$params}
#DoVar: {#provider: "op", #do: "var", builtin.#DoVar.$params}

#Apply: {#provider: "op", #do: "apply", kube.#Apply.$params, value: {...}, ...}
#ApplyInParallel: {#provider: "op", #do: "apply-in-parallel", kube.#ApplyInParallel.$params, ...}
#Read: {#provider: "op", #do: "read", kube.#Read.$params, ...}
#List: {#provider: "op", #do: "list", kube.#List.$params, ...}
#Patch: {#provider: "op", #do: "patch", kube.#Patch.$params, ...}
#Delete: {#provider: "op", #do: "delete", kube.#Delete.$params, ...}

// The reply is in `response`, and also in the call's own fields.
#HTTPDo: {#provider: "op", #do: "do", http.#HTTPDo.$params, ...}
#HTTPGet: #HTTPDo & {method: "GET"}
#HTTPPost: #HTTPDo & {method: "POST"}
#HTTPPut: #HTTPDo & {method: "PUT"}
#HTTPDelete: #HTTPDo & {method: "DELETE"}

#PatchK8sObject: {#provider: "op", #do: "patch-k8s-object", util.#PatchK8sObject.$params, ...}
#ConvertString: {#provider: "op", #do: "string", util.#ConvertString.$params, ...}
#Log: {#provider: "op", #do: "log", util.#Log.$params}
#SendEmail: {#provider: "op", #do: "send", email.#SendEmail.$params, ...}
#PromCheck: {#provider: "op", #do: "promCheck", metrics.#PromCheck.$params, ...}
#DateToTimestamp: {#provider: "op", #do: "timestamp", time.#DateToTimestamp.$params, ...}
#TimestampToDate: {#provider: "op", #do: "date", time.#TimestampToDate.$params, ...}

#ApplyComponent: {#provider: "op", #do: "component-apply", oam.#ApplyComponent.$params, ...}
#RenderComponent: {#provider: "op", #do: "component-render", oam.#RenderComponent.$params, ...}
#LoadComponets: {#provider: "op", #do: "load", app?: string, ...}
#LoadComponetsInOrder: {#provider: "op", #do: "load-comps-in-order", app?: string, ...}
#LoadPolicies: {#provider: "op", #do: "load-policies", ...}
#Load:        #LoadComponets
#LoadInOrder: #LoadComponetsInOrder

#Deploy: {#provider: "op", #do: "deploy", multicluster.#Deploy.$params}
#ListClusters: {#provider: "op", #do: "list-clusters", outputs: clusters: [...string]}
#GetPlacementsFromTopologyPolicies: {
	#provider: "op"
	#do:       "get-placements-from-topology-policies"
	policies: [...string]
	placements: [...{cluster: string, namespace: string}]
}

// Applies every component, and waits until all are healthy.
#ApplyApplication: {
	load: #LoadInOrder
	components: {
		for i, loaded in load.value {
			"\(i)": #ApplyComponent & {value: loaded}
		}
	}
	...
}

// Applies every component, and waits for none.
#ApplyApplicationInParallel: #ApplyApplication & {
	components: [string]: waitHealthy: false
}

// Applies every component but those named in `exceptions`.
#ApplyRemaining: {
	exceptions: [...string]
	load: #Load
	components: {
		for name, loaded in load.value if !list.Contains(exceptions, name) {
			(name): #ApplyComponent & {value: loaded}
		}
	}
	...
}

// Applies one component's workload, and its outputs but those named in `exceptions`.
#ApplyComponentRemaining: {
	component: string
	exceptions: [...string]
	load: #Load
	render: {
		rendered: #RenderComponent & {value: load.value[component]}
		comp: #Apply & {value: rendered.output}
		outputs: {
			if rendered.outputs != _|_ for name, object in rendered.outputs if !list.Contains(exceptions, name) {
				(name): #Apply & {value: object}
			}
		}
	}
	...
}
