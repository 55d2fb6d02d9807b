package install_test

import (
	"context"
	"slices"
	"sync"
	"testing"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/install/installtest"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

var (
	box     *sandbox.Sandbox
	config  *rest.Config
	cluster client.Client
)

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(s *sandbox.Sandbox) (err error) {
		box, config = s, s.Config()
		cluster, err = installtest.NoController(context.Background(), box)
		return err
	})
}

func component(t *testing.T, name string) *v1beta1.ComponentDefinition {
	t.Helper()
	definition := &v1beta1.ComponentDefinition{}
	if err := cluster.Get(t.Context(), client.ObjectKey{Namespace: oam.SystemNamespace, Name: name}, definition); err != nil {
		t.Fatal(err)
	}
	return definition
}

func TestRepeatingChangesNothing(t *testing.T) {
	before := component(t, "webservice")
	if err := install.Install(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	if after := component(t, "webservice"); after.ResourceVersion != before.ResourceVersion {
		t.Errorf("webservice went from resourceVersion %s to %s", before.ResourceVersion, after.ResourceVersion)
	}
}

func TestKeepsEditedAndRestoresDeletedDefinitions(t *testing.T) {
	const template = "output: {}"
	edited := component(t, "worker")
	edited.Spec.Schematic.CUE.Template = template
	if err := cluster.Update(t.Context(), edited); err != nil {
		t.Fatal(err)
	}
	if err := cluster.Delete(t.Context(), component(t, "k8s-objects")); err != nil {
		t.Fatal(err)
	}

	var mu sync.Mutex
	var kept []string
	opts := install.Options{Kept: func(kind, name string) {
		mu.Lock()
		defer mu.Unlock()
		kept = append(kept, kind+" "+name)
	}}
	if err := opts.Install(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	if want := []string{"ComponentDefinition worker"}; !slices.Equal(kept, want) {
		t.Errorf("kept %q, want %q", kept, want)
	}
	if got := component(t, "worker").Spec.Schematic.CUE.Template; got != template {
		t.Errorf("the edited template became %q", got)
	}
	component(t, "k8s-objects")
}
