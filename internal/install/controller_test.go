package install_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/charts"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/install/installtest"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func manifests(t *testing.T, values install.Values) []*unstructured.Unstructured {
	t.Helper()
	objects, err := install.Manifests(values)
	must(t, err)
	return objects
}

// present returns those of the objects that exist, as kind/name.
func present(t *testing.T, objects []*unstructured.Unstructured) (names []string) {
	t.Helper()
	for _, object := range objects {
		err := cluster.Get(t.Context(), client.ObjectKeyFromObject(object), object.DeepCopy())
		if must(t, client.IgnoreNotFound(err)); err == nil {
			names = append(names, object.GetKind()+"/"+object.GetName())
		}
	}
	return names
}

func TestWrongValuesAreNamed(t *testing.T) {
	for want, values := range map[string]install.Values{
		"replica in body is a forbidden property":   {"replica": 1},
		"admission.enabled in body must be of type": {"admission": install.Values{"enabled": "no"}},
		"replicas must be at least shards":          {"shards": 3},
		"shards in body should be less than":        {"shards": 257, "replicas": 257},
		"dashboard in body is required":             {"dashboard": nil},
	} {
		if _, err := install.Manifests(values); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v: got %v, want %s", values, err, want)
		}
	}
}

// A key with nothing after it is null in YAML.
func TestAnyValueMayBeNullOrIsRequired(t *testing.T) {
	text, err := charts.Files.ReadFile("lateen/values.yaml")
	must(t, err)
	var defaults install.Values
	must(t, yaml.Unmarshal(text, &defaults))
	var cases []install.Values
	for key, value := range defaults {
		cases = append(cases, install.Values{key: nil})
		fields, _ := value.(install.Values)
		for field := range fields {
			cases = append(cases, install.Values{key: install.Values{field: nil}})
		}
	}
	for _, values := range cases {
		objects, err := install.Manifests(values)
		if err != nil && !strings.HasSuffix(err.Error(), "is required") {
			t.Errorf("%v: %v", values, err)
		}
		for _, object := range objects {
			if strings.Contains(fmt.Sprint(object), "<no value>") {
				t.Errorf("%v: a template has printed the null: %v", values, object)
			}
		}
	}
}

// holding returns an Application, its tracker and its object, with the finalizers that a controller gives them.
func holding(t *testing.T) []*unstructured.Unstructured {
	t.Helper()
	objects, err := install.Decode(strings.NewReader(fmt.Sprintf(`
{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: shop, namespace: %[1]s, finalizers: [%[2]s, example.com/other]}, spec: {components: []}}
---
{apiVersion: core.oam.dev/v1beta1, kind: ResourceTracker, metadata: {name: %[1]s, finalizers: [%[3]s]}, spec: {applicationGeneration: 1}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: box, namespace: %[1]s, labels: {app.kubernetes.io/name: lateen, app.kubernetes.io/managed-by: lateen}}}`,
		sandboxtest.Namespace(t, config), oam.FinalizerApplication, oam.FinalizerTracker)))
	must(t, err)
	for _, object := range objects {
		must(t, cluster.Create(t.Context(), object))
	}
	return objects
}

func expectReleased(t *testing.T, held []*unstructured.Unstructured) {
	t.Helper()
	var finalizers []string
	for _, object := range held {
		must(t, cluster.Get(t.Context(), client.ObjectKeyFromObject(object), object))
		finalizers = append(finalizers, object.GetFinalizers()...)
	}
	if !slices.Equal(finalizers, []string{"example.com/other"}) {
		t.Errorf("the finalizers are %q", finalizers)
	}
	must(t, cluster.Get(t.Context(), client.ObjectKey{Namespace: oam.SystemNamespace, Name: "webservice"}, &v1beta1.ComponentDefinition{}))
}

func TestAnUpgradeRemovesWhatItLacksAndUninstallLeavesWorkloads(t *testing.T) {
	held := holding(t)
	controller, err := install.Connect(t.Context(), config)
	must(t, err)
	open := manifests(t, install.Values{"admission": install.Values{"enabled": false}, "dashboard": install.Values{"enabled": true}})
	must(t, controller.Apply(t.Context(), open))
	if got := present(t, open); !slices.Contains(got, "ClusterRoleBinding/lateen:cluster-admin") {
		t.Errorf("without admission there are %q", got)
	}
	guarded := manifests(t, install.Values{"shards": 2, "admission": install.Values{"defaultGroups": []string{"a: b"}}})
	must(t, controller.Apply(t.Context(), guarded))
	must(t, controller.AwaitReady(t.Context()))
	if got, want := present(t, open), []string{"ServiceAccount/lateen", "Deployment/lateen", "Service/lateen", "PodDisruptionBudget/lateen"}; !slices.Equal(got, want) {
		t.Errorf("of the first installation there remain %q, want %q", got, want)
	}
	pod, err := installtest.ReadPod(t.Context(), box)
	must(t, err)
	if got := fmt.Sprint(pod.Options.Election.Shards, pod.Options.Admission.Enabled, pod.Options.Admission.DefaultGroups); got != "2 true [a: b]" {
		t.Errorf("the flags give %s", got)
	}

	for range 2 {
		must(t, controller.Uninstall(t.Context()))
	}
	if got := present(t, guarded); got != nil {
		t.Errorf("there remain %q", got)
	}
	expectReleased(t, held)
}
