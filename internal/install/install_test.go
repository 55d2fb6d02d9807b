package install_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	apiextensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

var (
	box     *sandbox.Sandbox
	config  *rest.Config
	cluster client.Client
	started time.Time
)

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(s *sandbox.Sandbox) (err error) {
		box, config, started = s, s.Config(), time.Now()
		if err := (install.Options{SingleServer: true}).Install(context.Background(), config); err != nil {
			return err
		}
		cluster, err = client.New(config, client.Options{Scheme: api.NewScheme()})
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

func TestSingleServerKindsAreNotNew(t *testing.T) {
	list, err := apiextensionsclient.NewForConfigOrDie(config).CustomResourceDefinitions().List(t.Context(), metav1.ListOptions{})
	if err != nil || len(list.Items) == 0 {
		t.Fatalf("list CRDs: %d, %v", len(list.Items), err)
	}
	for _, crd := range list.Items {
		for _, condition := range crd.Status.Conditions {
			if condition.Type == "Established" && !condition.LastTransitionTime.Time.Before(started.Truncate(time.Second)) {
				t.Errorf("%s was established at %s, after the installation began", crd.Name, condition.LastTransitionTime)
			}
		}
	}
}
