package apply_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/internal/clusters/clusterstest"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

var server *clusterstest.Server

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(s *sandbox.Sandbox) (err error) {
		server, err = clusterstest.NewServer(context.Background(), s.Config(), parse(widgetDefinition("example.test")))
		return err
	})
}

// parse reads a manifest that a test has written.
func parse(text string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	data, err := yaml.YAMLToJSON([]byte(text))
	if err == nil {
		err = kjson.Unmarshal(data, &object.Object)
	}
	if err != nil {
		panic(fmt.Sprintf("%v in %s", err, text))
	}
	return object
}

func kindOf(name string) schema.GroupVersionKind {
	groups := map[string]string{
		"Deployment": "apps/v1", "StatefulSet": "apps/v1", "ControllerRevision": "apps/v1",
		"Job": "batch/v1", "Widget": "example.test/v1",
		"HorizontalPodAutoscaler": "autoscaling/v2", "CustomResourceDefinition": "apiextensions.k8s.io/v1",
		"ClusterRole": "rbac.authorization.k8s.io/v1", "Application": "core.oam.dev/v1beta1", "ResourceTracker": "core.oam.dev/v1beta1",
	}
	if name == "Claim" {
		name = "PersistentVolumeClaim"
	}
	if group, known := groups[name]; known {
		return schema.FromAPIVersionAndKind(group, name)
	}
	return schema.FromAPIVersionAndKind("v1", name)
}

// split reads "Kind/name" and "Kind/namespace/name", by which tests name objects.
func split(id string) (kind schema.GroupVersionKind, namespace, name string) {
	parts := strings.Split(id, "/")
	if len(parts) == 3 {
		namespace = parts[1]
	}
	return kindOf(parts[0]), namespace, parts[len(parts)-1]
}

// object returns a manifest with the given top-level fields, in a component of its own name.
func object(id, fields string) string {
	kind, namespace, name := split(id)
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %q, namespace: %q, labels: {app.oam.dev/component: %[3]q}}, %[5]s}",
		kind.GroupVersion(), kind.Kind, name, namespace, fields)
}

// withMetadata adds fields to the metadata of what object returns.
func withMetadata(manifest, fields string) string {
	return strings.Replace(manifest, "metadata: {", "metadata: {"+fields+", ", 1)
}

func configMap(name, value string) string {
	return object("ConfigMap/"+name, fmt.Sprintf("data: {key: %q}", value))
}

func podTemplate(name, container string) string {
	return fmt.Sprintf("selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: main, %s}]}}", name, container)
}

func deployment(name string, replicas int, container string) string {
	return object("Deployment/"+name, fmt.Sprintf("spec: {replicas: %d, %s}", replicas, podTemplate(name, container)))
}

func service(name string) string {
	return object("Service/"+name, "spec: {selector: {app: web}, ports: [{port: 80}]}")
}

func job(name, image, spec string) string {
	return object("Job/"+name, fmt.Sprintf("spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: main, image: %q}]}}, %s}", image, spec))
}

const claimSpec = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"

func claim(name string) string { return object("Claim/"+name, claimSpec) }

func statefulSet(name string) string {
	return object("StatefulSet/"+name, fmt.Sprintf("spec: {%s, volumeClaimTemplates: [{metadata: {name: data}, %s}]}", podTemplate(name, "image: db"), claimSpec))
}

func widgetDefinition(group string) string {
	return object("CustomResourceDefinition/widgets."+group, `spec: {group: `+group+`, scope: Namespaced, names: {kind: Widget, plural: widgets},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
    size: {type: integer},
    values: {type: object, x-kubernetes-preserve-unknown-fields: true},
    shape: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]},
    parts: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name],
      items: {type: object, required: [name], properties: {name: {type: string}, count: {type: integer}}}},
    tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}}}}}}}]}`)
}

// rule returns a policy with one rule.
func rule(policyType, selector, rest string) string {
	return fmt.Sprintf("{type: %s, properties: {rules: [{selector: {%s}, %s}]}}", policyType, selector, rest)
}

func applyOnce(selector, strategy string) string {
	return fmt.Sprintf("{type: apply-once, properties: {enable: true, rules: [{selector: {%s}, strategy: {%s}}]}}", selector, strategy)
}
