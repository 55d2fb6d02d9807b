package takeover_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters/clusterstest"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/migrate"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

// These tests come before TestTakeover, and leave the sample as it is.

func check(t *testing.T) (lines []string, report *migrate.Report) {
	tapped, wire := clusterstest.Tap(config)
	report, err := migrate.Check(t.Context(), tapped, cluster.RESTMapper(), migrate.Options{})
	must(t, err)
	for _, line := range wire.TakeLines() {
		if !strings.HasPrefix(line, http.MethodGet) {
			t.Errorf("the check has sent %s", line)
		}
	}
	for _, finding := range report.Findings {
		lines = append(lines, fmt.Sprintf("%s: %s: %s", finding.Kind, finding.Subject, finding.Message))
	}
	return lines, report
}

// temporary creates an object for as long as the test lasts.
func temporary(t *testing.T, format string, args ...any) {
	object := &unstructured.Unstructured{}
	must(t, yaml.Unmarshal(fmt.Appendf(nil, strings.ReplaceAll(format, "\t", " "), args...), object))
	must(t, cluster.Create(t.Context(), object))
	t.Cleanup(func() { must(t, cluster.Delete(context.Background(), object)) })
}

// patchFor applies a JSON patch for as long as the test lasts.
func patchFor(t *testing.T, object client.Object, operations string) {
	original := object.DeepCopyObject().(client.Object)
	must(t, cluster.Patch(t.Context(), object, client.RawPatch(types.JSONPatchType, []byte("["+operations+"]"))))
	t.Cleanup(func() {
		original.SetResourceVersion(object.GetResourceVersion())
		must(t, cluster.Update(context.Background(), original))
	})
}

func TestCheckFindsNothingAmissInTheSample(t *testing.T) {
	lines, report := check(t)
	equal(t, "findings", strings.Join(lines, "\n"), `note: Application legacy/approval: step "ask" is suspended, and makes its calls once more when it is resumed
note: Application legacy/pinned: component "pinned" was not compared: under apply-once, KubeVela stores no manifest`)
	equal(t, "Applications and objects", []int{report.Applications, report.Compared}, "[8 13]")
}

func TestCheckReportsTheGravestFirst(t *testing.T) {
	temporary(t, `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: kubevela, namespace: legacy},
		spec: {holderIdentity: vela-0, leaseDurationSeconds: 600, renewTime: %q}}`, time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"))
	temporary(t, `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: kubevela-master, namespace: legacy},
		spec: {holderIdentity: long-gone, leaseDurationSeconds: 15, renewTime: "2020-01-01T00:00:00.000000Z"}}`)
	// With no rules, it is never called.
	temporary(t, `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: vela-core-admission},
		webhooks: [{name: validating.core.oam.dev.v1beta1.applications, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: legacy, name: none}}}]}`)
	temporary(t, `{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: chart, namespace: legacy}, spec: {components: [{name: a, type: helmchart}]}}`)
	temporary(t, `{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: fresh, namespace: legacy}, spec: {components: [{name: a, type: chore, properties: {image: a}}]}}`)
	// What KubeVela would have stored, had it rendered otherwise.
	tracker := &v1beta1.ResourceTracker{}
	must(t, cluster.Get(t.Context(), types.NamespacedName{Name: "shop-v1-legacy"}, tracker))
	raw := func(name string) string {
		return fmt.Sprintf("/spec/managedResources/%d/raw", slices.IndexFunc(tracker.Spec.ManagedResources, func(entry v1beta1.ManagedResource) bool { return entry.Name == name }))
	}
	patchFor(t, tracker, fmt.Sprintf(`{"op":"add","path":"%[1]s/spec/selector/matchLabels/tier","value":"1"}, {"op":"add","path":"%[2]s/stringData/kept","value":"hunter2"}`, raw("steady"), raw("password")))

	lines, _ := check(t)
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "note:") })
	want := []string{
		"kubevela: Lease legacy/kubevela: KubeVela still runs", "kubevela: ValidatingWebhookConfiguration vela-core-admission: ",
		"unsupported: Application legacy/chart: ",
		"immutable: Application legacy/shop: the next run changes Deployment legacy/steady in spec.selector.matchLabels.tier",
		"pods: Application legacy/shop: the next run changes Deployment legacy/steady in spec.template.metadata.labels.revision",
		"differs: Application legacy/shop: the next run changes Secret legacy/password in stringData.kept",
		"runs: Application legacy/fresh: its workflow starts at once",
	}
	if text := strings.Join(lines, "\n"); !slices.EqualFunc(lines, want, strings.HasPrefix) || strings.Contains(text, "hunter2") {
		t.Errorf("got\n%s\nwant lines that begin\n%s", text, strings.Join(want, "\n"))
	}
}

func TestInstallKeepsServedVersions(t *testing.T) {
	crd := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}}
	crd.SetName("workloaddefinitions.core.oam.dev")
	version := `{"op":"add","path":"/spec/versions/-","value":{"name":%q,"served":%t,"storage":false,"schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-preserve-unknown-fields":true}}}}`
	must(t, cluster.Patch(t.Context(), crd, client.RawPatch(types.JSONPatchType,
		fmt.Appendf(nil, "["+version+","+version+","+version+"]", "v1alpha2", true, "v1alpha1", false, "v1alpha0", false))))
	sandboxtest.Eventually(t, func() error {
		return cluster.Status().Patch(t.Context(), crd, client.RawPatch(types.MergePatchType, []byte(`{"status":{"storedVersions":["v1alpha1","v1beta1"]}}`)))
	})

	must(t, install.Install(t.Context(), config))
	must(t, cluster.Get(t.Context(), client.ObjectKeyFromObject(crd), crd))
	var names []any
	for _, version := range crd.Object["spec"].(map[string]any)["versions"].([]any) {
		names = append(names, version.(map[string]any)["name"])
	}
	equal(t, "versions", names, "[v1beta1 v1alpha2 v1alpha1]")
}
