// Package takeover_test starts the controller on what KubeVela has left.
//
// The JSON in testdata is what KubeVela's controller stored for eight Applications that use
// definitions.yaml, less what the API server adds. It was stopped with "approval" suspended.
package takeover_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/install/installtest"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

const (
	home = "legacy"
	east = "legacy-east"
)

var (
	config  *rest.Config
	cluster client.Client
	posts   = &receiver{counts: map[string]int{}}
)

func TestMain(m *testing.M) {
	server := httptest.NewServer(posts)
	sandboxtest.Main(m, func(box *sandbox.Sandbox) (err error) {
		config = box.Config()
		if cluster, err = installtest.NoController(context.Background(), box); err != nil {
			return err
		}
		return load(context.Background(), server.Listener.Addr().String())
	})
}

// receiver counts the requests of steps, by path.
type receiver struct {
	mu     sync.Mutex
	counts map[string]int
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.counts[request.URL.Path]++
	_, _ = io.WriteString(w, "{}")
}

func (r *receiver) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return fmt.Sprint(r.counts)
}

// load writes the sample as KubeVela did. The Applications get new UIDs, which their records follow.
func load(ctx context.Context, receiver string) error {
	kubevela, replacements := client.WithFieldOwner(cluster, "kubevela"), []string{"receiver.example", receiver}
	for _, name := range []string{home, east} {
		if err := kubevela.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}); err != nil {
			return err
		}
	}
	for _, file := range []string{"definitions.yaml", "applications.json", "records.json", "objects.json"} {
		objects, err := read(file, strings.NewReplacer(replacements...))
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		for _, object := range objects {
			uid, status := object.GetUID(), object.Object["status"]
			object.SetUID("")
			if err = kubevela.Create(ctx, object); err == nil && status != nil {
				object.Object["status"] = status
				err = kubevela.Status().Update(ctx, object)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
			if uid != "" {
				replacements = append(replacements, string(uid), string(object.GetUID()))
			}
		}
	}
	return nil
}

func read(file string, replacer *strings.Replacer) (objects []*unstructured.Unstructured, err error) {
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		return nil, err
	}
	text := replacer.Replace(string(data))
	if strings.HasSuffix(file, ".json") {
		return objects, json.Unmarshal([]byte(text), &objects)
	}
	for document := range strings.SplitSeq(text, "\n---\n") {
		object := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(document), object); err != nil {
			return nil, err
		}
		object.SetNamespace(home)
		objects = append(objects, object)
	}
	return objects, nil
}

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, what string, got, want any) {
	if t.Helper(); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// get reads an object at home into another.
func get[P client.Object](t *testing.T, name string, into P) P {
	t.Helper()
	must(t, cluster.Get(t.Context(), types.NamespacedName{Namespace: home, Name: name}, into))
	return into
}

func appOf(name string) *v1beta1.Application {
	return &v1beta1.Application{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: name}}
}

// edit applies a JSON patch to an Application.
func edit(t *testing.T, name, operations string) {
	t.Helper()
	must(t, cluster.Patch(t.Context(), appOf(name), client.RawPatch(types.JSONPatchType, []byte("["+operations+"]"))))
}

// await waits until an Application is in a phase and a run, with the given components healthy.
func await(t *testing.T, name string, phase v1beta1.Phase, run, healthy string) {
	t.Helper()
	sandboxtest.Eventually(t, func() error {
		app := get(t, name, &v1beta1.Application{})
		var names []string
		for _, service := range app.Status.Services {
			if service.Healthy {
				names = append(names, service.Name)
			}
		}
		if status := app.Status; status.ObservedGeneration != app.Generation || status.Phase != phase || status.Workflow.AppRevision != run || strings.Join(names, " ") != healthy {
			text, _ := yaml.Marshal(status)
			return fmt.Errorf("want %s %s in %s with %q healthy; the status is\n%s", name, phase, run, healthy, text)
		}
		return nil
	})
}
