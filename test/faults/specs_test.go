package faults_test

import (
	"fmt"
	"strings"
)

// What follows are the parts of specs, as YAML. OUTSIDE stands for the world's outside system.

func components(all ...string) string { return "components: [" + strings.Join(all, ", ") + "]" }
func steps(all ...string) string      { return "{steps: [" + strings.Join(all, ", ") + "]}" }
func workflow(all ...string) string   { return "workflow: " + steps(all...) }

func component(name, object string) string {
	return fmt.Sprintf("{name: %[1]s, type: k8s-objects, properties: {objects: [{metadata: {name: %[1]s}, %[2]s}]}}", name, object)
}

func configMap(name, value string) string {
	return component(name, fmt.Sprintf("apiVersion: v1, kind: ConfigMap, data: {v: %q}", value))
}

func secret(name, value string) string {
	return component(name, fmt.Sprintf("apiVersion: v1, kind: Secret, stringData: {v: %q}", value))
}

// migration is a Job that ends at once. With a TTL of 0 it is then gone.
func migration(image string, ttl int) string {
	return component("migrate", fmt.Sprintf("apiVersion: batch/v1, kind: Job, spec: {ttlSecondsAfterFinished: %d, template: {spec: {restartPolicy: Never, containers: [{name: main, image: %q}]}}}", ttl, image))
}

func apply(component string) string {
	return fmt.Sprintf("{name: %[1]s, type: apply-component, properties: {component: %[1]s}}", component)
}

const (
	web   = `{name: web, type: webservice, properties: {image: "web:1"}}`
	claim = `{name: data, type: k8s-objects, properties: {objects: [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
		spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}`

	gate = "{name: gate, type: suspend}"
	// tell has an effect and an output, which note writes to a ConfigMap.
	tell    = `{name: tell, type: request, properties: {url: "OUTSIDE", method: POST, timeout: 50s}, outputs: [{name: ticket, valueFrom: response.ticket}]}`
	note    = "{name: note, type: export2config, properties: {configName: note, data: {}}, inputs: [{from: ticket, parameterKey: data.v}]}"
	fail    = `{name: fail, type: request, properties: {url: "OUTSIDE/fail", method: POST, timeout: 50s}}`
	hang    = `{name: hang, type: request, properties: {url: "OUTSIDE/hang", timeout: 50s}}`
	cleanUp = `{name: clean-up, type: request, if: always, properties: {url: "OUTSIDE", method: POST, timeout: 50s}}`

	sharing           = "policies: [{name: share, type: shared-resource, properties: {rules: [{selector: {resourceTypes: [ConfigMap]}}]}}]"
	continueOnFailure = "policies: [{name: gc, type: garbage-collect, properties: {continueOnFailure: true}}]"
)
