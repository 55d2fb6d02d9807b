//go:build helm

package install_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/install/installtest"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

var helmBinary = flag.String("helm", "helm", "the Helm to test the chart with")

const chart = "../../charts/lateen"

func helm(t *testing.T, args ...string) string {
	t.Helper()
	out, err := installtest.Helm(t.Context(), *helmBinary, box, args...)
	must(t, err)
	return out
}

func rendered(t *testing.T, args ...string) []*unstructured.Unstructured {
	t.Helper()
	text := helm(t, append([]string{"template", "lateen", chart}, args...)...)
	objects, err := install.Decode(strings.NewReader(strings.ReplaceAll(text, "managed-by: Helm", "managed-by: lateen")))
	must(t, err)
	return objects
}

func TestHelmRendersWhatInstallDoes(t *testing.T) {
	helm(t, "lint", "--strict", chart)
	byName := func(objects []*unstructured.Unstructured) map[string]any {
		named := map[string]any{}
		for _, object := range objects {
			if object.GetAnnotations()["helm.sh/resource-policy"] == "" {
				named[object.GetKind()+"/"+object.GetName()] = object.Object
			}
		}
		return named
	}
	for _, text := range []string{
		`{}`,
		`{admission: {enabled: false}, resources: {limits: null}, extraArgs: null, nodeSelector: null}`,
		`{image: "a/b:1", replicas: 4, shards: 3, otlpEndpoint: "http://c:4318", extraArgs: ["--v=1"], env: [{name: A, value: "<1>"}], nodeSelector: {a: b},
		  admission: {defaultGroups: ["a: b"], aggregateRoles: false}, serviceMonitor: {enabled: true, labels: {a: b}}, dashboard: {enabled: true}}`,
	} {
		var values install.Values
		file := filepath.Join(t.TempDir(), "values.yaml")
		must(t, yaml.Unmarshal([]byte(text), &values))
		must(t, os.WriteFile(file, []byte(text), 0o600))
		if diff := cmp.Diff(byName(rendered(t, "--no-hooks", "--values", file)), byName(manifests(t, values))); diff != "" {
			t.Errorf("with %s (-helm +install):\n%s", text, diff)
		}
	}
}

func TestHelmKeepsTheClustersDefinitionsAndUninstallsCleanly(t *testing.T) {
	held, theirs := holding(t), component(t, "webservice")
	must(t, cluster.Delete(t.Context(), component(t, "daemon")))
	helm(t, "install", "lateen", chart, "--wait")
	helm(t, "upgrade", "lateen", chart, "--wait", "--set", "replicas=3")
	if _, err := install.Connect(t.Context(), config); err == nil {
		t.Error("lateen would change what Helm has installed")
	}
	helm(t, "uninstall", "lateen", "--wait")
	if got := present(t, manifests(t, nil)); got != nil {
		t.Errorf("there remain %q", got)
	}
	if component(t, "daemon"); component(t, "webservice").ResourceVersion != theirs.ResourceVersion {
		t.Error("the cluster's own webservice was changed")
	}

	// The hook's Job has run no container, so this does its work with its rights.
	hook := rendered(t, "--show-only", "templates/helm/uninstall.yaml")
	for _, object := range slices.DeleteFunc(hook, func(object *unstructured.Unstructured) bool { return object.GetKind() == "Job" }) {
		must(t, client.IgnoreAlreadyExists(cluster.Create(t.Context(), object)))
	}
	asHook := rest.CopyConfig(config)
	asHook.Impersonate.UserName = "system:serviceaccount:" + oam.SystemNamespace + ":lateen-uninstall"
	sandboxtest.Eventually(t, func() error { return install.ReleaseFinalizers(t.Context(), asHook, oam.SystemNamespace) })
	expectReleased(t, held)
}
