package library_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/clusters/clusterstest"
	"github.com/lateen-dev/lateen/internal/library"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

var server *clusterstest.Server

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(s *sandbox.Sandbox) (err error) {
		config := rest.CopyConfig(s.Config())
		config.QPS = -1
		server, err = clusterstest.NewServer(context.Background(), config)
		return err
	})
}

// fixture is a namespace. Its definitions require a controller version of the same name, so the
// libraries of other tests leave them alone.
type fixture struct {
	*testing.T
	namespace string
}

func newFixture(t *testing.T) fixture {
	t.Parallel()
	return fixture{t, sandboxtest.Namespace(t, server.Config)}
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// running is a Library, and the wire that it sends on.
type running struct {
	*library.Library
	*clusterstest.Wire
	stop func()
}

// follow starts a library that writes nothing.
func (f fixture) follow(options library.Options) running {
	f.Helper()
	ctx, stop := context.WithCancel(f.Context())
	var wire *clusterstest.Wire
	options.Client, wire = server.Connect(f)
	options.Version = f.namespace
	if options.Compiler == nil {
		options.Compiler = definitions.NewCompiler(nil)
	}
	l, err := library.New(ctx, options)
	f.must(err)
	return running{l, wire, stop}
}

func (f fixture) maintain(options library.Options) running {
	f.Helper()
	r := f.follow(options)
	ctx, cancel := context.WithCancel(f.Context())
	var worker sync.WaitGroup
	worker.Go(func() {
		if err := r.Maintain(ctx); err != nil {
			f.Error(err)
		}
	})
	stopMirrors := r.stop
	r.stop = func() { cancel(); worker.Wait(); stopMirrors() }
	f.Cleanup(r.stop)
	return r
}

func (f fixture) object(kind, name, rest string) *unstructured.Unstructured {
	f.Helper()
	object := &unstructured.Unstructured{}
	f.must(yaml.Unmarshal([]byte("{"+rest+"}"), &object.Object))
	switch object.SetGroupVersionKind(v1beta1.GroupVersion.WithKind(kind)); kind {
	case "ConfigMap":
		object.SetAPIVersion("v1")
	case "Package":
		object.SetAPIVersion("cue.oam.dev/v1alpha1")
	}
	object.SetName(name)
	object.SetNamespace(f.namespace)
	return object
}

// apply creates or updates an object, as someone else.
func (f fixture) apply(kind, name, rest string) *unstructured.Unstructured {
	f.Helper()
	object := f.object(kind, name, rest)
	if strings.HasSuffix(kind, "Definition") && object.GetAnnotations()[oam.AnnotationRequireVersion] == "" {
		f.must(unstructured.SetNestedField(object.Object, f.namespace, "metadata", "annotations", oam.AnnotationRequireVersion))
	}
	f.must(server.Other.Apply(f.Context(), client.ApplyConfigurationFromUnstructured(object)))
	return object
}

func (f fixture) delete(kind, name string) {
	f.Helper()
	f.must(server.Other.Delete(f.Context(), f.object(kind, name, "")))
}

func (f fixture) get(kind, name string, into any) error {
	object := f.object(kind, name, "")
	if err := server.Other.Get(f.Context(), client.ObjectKeyFromObject(object), object); err != nil {
		return err
	}
	return runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, into)
}

func spec(template string) string {
	return fmt.Sprintf("spec: {schematic: {cue: {template: %q}}}", template)
}

func (f fixture) eventually(want string, get func() string) {
	f.Helper()
	sandboxtest.Eventually(f, func() error {
		if got := get(); got != want {
			return fmt.Errorf("got %q, want %q", got, want)
		}
		return nil
	})
}

// awaitStatus waits for "revision configMap condition message", less what is empty.
func (f fixture) awaitStatus(kind, name, want string) {
	f.Helper()
	f.eventually(want, func() string {
		var def v1beta1.PolicyDefinition // All kinds have the same status.
		f.must(f.get(kind, name, &def))
		var words []string
		if latest := def.Status.LatestRevision; latest != nil {
			words = append(words, fmt.Sprintf("%s#%d", latest.Name, latest.Revision))
		}
		words = append(words, def.Status.ConfigMapRef)
		for _, c := range def.Status.Conditions {
			words = append(words, string(c.Status), c.Message)
		}
		return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	})
}

// awaitRevisions waits until the namespace has these DefinitionRevisions that are labelled, and no others.
func (f fixture) awaitRevisions(want string) {
	f.Helper()
	f.eventually(want, func() string {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(f.object("DefinitionRevision", "", "").GroupVersionKind())
		f.must(server.Other.List(f.Context(), list, client.InNamespace(f.namespace)))
		var names []string
		for _, item := range list.Items {
			if len(item.GetLabels()) > 0 {
				names = append(names, item.GetName())
			}
		}
		slices.Sort(names)
		return strings.Join(names, " ")
	})
}

// sourceOf is for the results of a lookup.
func sourceOf(def *definitions.Definition, err error) string {
	if err != nil {
		return err.Error()
	}
	return def.Source
}

func (f fixture) awaitSource(r running, typ v1beta1.DefinitionType, name, want string) {
	f.Helper()
	f.eventually(want, func() string { return sourceOf(r.Lookup(typ, f.namespace, name, false)) })
}
