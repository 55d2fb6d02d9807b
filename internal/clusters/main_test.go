package clusters_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/clusters/clusterstest"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

var (
	server        *clusterstest.Server
	configMapKind = corev1.SchemeGroupVersion.WithKind("ConfigMap")
)

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(s *sandbox.Sandbox) (err error) {
		server, err = clusterstest.NewServer(context.Background(), s.Config())
		return err
	})
}

// fixture is a client, and a namespace for its ConfigMaps.
type fixture struct {
	*clusters.Client
	t         *testing.T
	wire      *clusterstest.Wire
	namespace string

	mu sync.Mutex
	// heard holds "name: old -> current" for each change that the mirror has announced.
	heard []string
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{t: t, namespace: sandboxtest.Namespace(t, server.Config)}
	f.Client, f.wire = server.Connect(t)
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) object(object *clusters.Object, err error) *clusters.Object {
	f.t.Helper()
	f.must(err)
	return object
}

func (f *fixture) ref(name string) clusters.Ref {
	return clusters.Ref{Kind: configMapKind, Namespace: f.namespace, Name: name}
}

func (f *fixture) configMap(name, value string) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: f.namespace, Labels: map[string]string{"test": f.namespace}},
		Data:       map[string]string{"key": value},
	}
}

func (f *fixture) create(name, value string) *clusters.Object {
	f.t.Helper()
	return f.object(f.Create(f.t.Context(), f.ref(name), f.configMap(name, value)))
}

func (f *fixture) otherCreates(name, value string) {
	f.t.Helper()
	f.must(server.Other.Create(f.t.Context(), f.configMap(name, value)))
}

func (f *fixture) otherPatches(name, patch string) {
	f.t.Helper()
	f.must(server.Other.Patch(f.t.Context(), f.configMap(name, ""), client.RawPatch(types.MergePatchType, []byte(patch))))
}

func (f *fixture) otherDeletes(name string) {
	f.t.Helper()
	f.must(server.Other.Delete(f.t.Context(), f.configMap(name, "")))
}

// valueOf is "none" for nil.
func valueOf(object *clusters.Object) string {
	if object == nil {
		return "none"
	}
	var decoded corev1.ConfigMap
	if err := object.Decode(&decoded); err != nil {
		return err.Error()
	}
	return decoded.Data["key"]
}

func (f *fixture) expectValue(object *clusters.Object, want string) {
	f.t.Helper()
	if got := valueOf(object); got != want {
		f.t.Errorf("got %q, want %q", got, want)
	}
}

func (f *fixture) mirror(options clusters.MirrorOptions) *clusters.Mirror {
	options.Kind, options.Labels = configMapKind, labels.SelectorFromSet(labels.Set{"test": f.namespace})
	options.OnChange = func(old, current *clusters.Object) {
		named := current
		if named == nil {
			named = old
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		f.heard = append(f.heard, fmt.Sprintf("%s: %s -> %s", named.Name, valueOf(old), valueOf(current)))
	}
	mirror := f.Mirror(f.t.Context(), options)
	<-mirror.Synced()
	return mirror
}

func (f *fixture) freeze() (thaw func()) {
	thaw = f.wire.Freeze()
	f.t.Cleanup(thaw)
	return thaw
}

// expectHeard checks the announcements since the last check, once the watch has caught up.
func (f *fixture) expectHeard(want ...string) {
	f.t.Helper()
	f.otherCreates("marker", "1")
	f.otherDeletes("marker")
	var got []string
	sandboxtest.Eventually(f.t, func() error {
		f.mu.Lock()
		defer f.mu.Unlock()
		if !slices.Contains(f.heard, "marker: 1 -> none") {
			return fmt.Errorf("the watch is still at %q", f.heard)
		}
		got, f.heard = f.heard[:len(f.heard)-2], nil
		return nil
	})
	if !slices.Equal(got, want) {
		f.t.Errorf("heard %q, want %q", got, want)
	}
}
