package ql

// Every call here is one of another package, with its arguments and results as plain fields.

import (
	"vela/kube"
	"vela/query"
)

#ListResourcesInApp: {#provider: "ql", #do: "listResourcesInApp", query.#ListResourcesInApp.$params, ...}
#ListAppliedResources: {#provider: "ql", #do: "listAppliedResources", query.#ListAppliedResources.$params, ...}
#GetApplicationTree: {#provider: "ql", #do: "listAppliedResources", query.#GetApplicationTree.$params, ...}
#CollectPods: {#provider: "ql", #do: "collectResources", query.#CollectPods.$params, ...}
#CollectServices: {#provider: "ql", #do: "collectResources", query.#CollectServices.$params, ...}
#CollectServiceEndpoints: {#provider: "ql", #do: "collectServiceEndpoints", query.#CollectServiceEndpoints.$params, ...}
#SearchEvents: {#provider: "ql", #do: "searchEvents", query.#SearchEvents.$params, ...}
#CollectLogsInPod: {#provider: "ql", #do: "collectLogsInPod", query.#CollectLogsInPod.$params, ...}
#Read: {#provider: "ql", #do: "read", kube.#Read.$params, ...}
#List: {#provider: "ql", #do: "list", kube.#List.$params, ...}
