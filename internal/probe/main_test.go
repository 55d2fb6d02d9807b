package probe_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/internal/outbound"
	"github.com/lateen-dev/lateen/internal/probe"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
	"github.com/lateen-dev/lateen/providers"
)

var box *sandbox.Sandbox

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(s *sandbox.Sandbox) error {
		box = s
		return nil
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// specOf reads the fields of a probe, in YAML's flow style.
func specOf(t *testing.T, fields string) (spec probe.Spec) {
	t.Helper()
	must(t, yaml.UnmarshalStrict([]byte("{"+fields+"}"), &spec))
	return spec
}

// bench samples from a namespace of the sandbox, and may reach the test's own servers.
type bench struct {
	t    *testing.T
	api  client.Client
	deps probe.Deps
}

func newBench(t *testing.T) *bench {
	t.Helper()
	t.Parallel()
	api, err := client.New(box.Config(), client.Options{})
	must(t, err)
	b := &bench{t: t, api: api}
	b.deps = probe.Deps{Objects: b, Namespace: sandboxtest.Namespace(t, box.Config()), Network: outbound.New(outbound.Options{
		AllowLoopback: true, Resolve: box.Network().Resolve, Dial: box.Network().Dial,
		Proxy: func(*http.Request) (*url.URL, error) { return nil, nil },
	})}
	return b
}

func (b *bench) Get(ctx context.Context, _ providers.Step, _ string, identity *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	live := identity.DeepCopy()
	return live, b.api.Get(ctx, client.ObjectKeyFromObject(identity), live)
}

func (b *bench) apply(format string, args ...any) *unstructured.Unstructured {
	b.t.Helper()
	object := &unstructured.Unstructured{}
	must(b.t, yaml.Unmarshal(fmt.Appendf(nil, format, args...), object))
	object.SetNamespace(b.deps.Namespace)
	must(b.t, b.api.Apply(b.t.Context(), client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("test")))
	return object
}

func (b *bench) secret(name, stringData string) {
	b.t.Helper()
	b.apply(`{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {%s}}`, name, stringData)
}

func (b *bench) check(fields string, outcome probe.Outcome, detail string) (probe.Sample, error) {
	b.t.Helper()
	spec := specOf(b.t, fields)
	must(b.t, spec.Validate())
	sample := probe.New(b.deps).Sample(b.t.Context(), spec)
	if sample.Outcome != outcome || !strings.Contains(sample.Detail, detail) {
		return sample, fmt.Errorf("%s\n got %s: %s\nwant %s: %s", fields, sample.Outcome, sample.Detail, outcome, detail)
	}
	return sample, nil
}

// expect takes one sample, whose detail must hold the given text.
func (b *bench) expect(fields string, outcome probe.Outcome, detail string) probe.Sample {
	b.t.Helper()
	sample, err := b.check(fields, outcome, detail)
	if err != nil {
		b.t.Error(err)
	}
	return sample
}

// await is expect for a cluster that has yet to settle.
func (b *bench) await(fields string, outcome probe.Outcome, detail string) {
	b.t.Helper()
	sandboxtest.Eventually(b.t, func() error {
		_, err := b.check(fields, outcome, detail)
		return err
	})
}
