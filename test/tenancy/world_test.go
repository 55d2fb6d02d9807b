package tenancy_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

// world has a tenant who may do anything in home, and nothing in away.
type world struct {
	*testing.T
	home, away    string
	admin, tenant *user
}

// user makes requests. In its manifests $home, $away and $tenant stand for the world's.
type user struct {
	*world
	name    string
	cluster client.Client

	mu       sync.Mutex
	warnings []string
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	return alone(t)
}

func alone(t *testing.T) *world {
	w := &world{T: t, home: sandboxtest.Namespace(t, config), away: sandboxtest.Namespace(t, config)}
	w.admin = w.connect(config, "")
	w.tenant = w.connect(config, "tenant-of-"+w.home)
	w.grant(w.tenant, w.home, "cluster-admin")
	return w
}

func (w *world) connect(base *rest.Config, name string) *user {
	u := &user{world: w, name: name}
	as := rest.CopyConfig(base)
	as.Impersonate.UserName, as.WarningHandlerWithContext = name, u
	var err error
	u.cluster, err = client.New(as, client.Options{})
	w.must(err)
	return u
}

func (u *user) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.warnings = append(u.warnings, text)
}

// grant returns the binding, once it is in force.
func (w *world) grant(u *user, namespace, role string) *unstructured.Unstructured {
	binding := w.admin.apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: "%[1]s-%[3]s", namespace: %[2]s},
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[3]q}, subjects: [{kind: User, name: %[1]s}]}`, u.name, namespace, role)
	w.awaitAccess(u, namespace, true)
	return binding
}

func (w *world) awaitAccess(u *user, namespace string, want bool) {
	w.eventually(func() error {
		if _, err := u.find(application, namespace, "any"); apierrors.IsForbidden(err) == want {
			return fmt.Errorf("access of %s to %s: %w", u.name, namespace, err)
		}
		return nil
	})
}

func (w *world) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *world) eventually(check func() error) {
	w.Helper()
	sandboxtest.Eventually(w.T, check)
}

func (w *world) expand(text string) string {
	return strings.NewReplacer("$home", w.home, "$away", w.away, "$tenant", "tenant-of-"+w.home).Replace(text)
}

func (w *world) parse(format string, args ...any) *unstructured.Unstructured {
	w.Helper()
	object := sandboxtest.Parse(w, w.expand(fmt.Sprintf(format, args...)))
	if object.GetNamespace() == "" {
		object.SetNamespace(w.home)
	}
	return object
}

func (u *user) try(object *unstructured.Unstructured) error {
	return sandboxtest.Apply(u.Context(), u.cluster, u.home, object)
}

func (u *user) apply(format string, args ...any) *unstructured.Unstructured {
	u.Helper()
	object := u.parse(format, args...)
	u.must(u.try(object))
	return object
}

// refused applies a manifest, and expects an error with the given texts.
func (u *user) refused(manifest string, texts ...string) {
	if u.Helper(); !u.holds(fmt.Sprint(u.try(u.parse("%s", manifest))), texts...) {
		u.Errorf("%s:\n got %v\nwant %q", manifest, u.try(u.parse("%s", manifest)), texts)
	}
}

func mergePatch(text string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(text)) }

func (u *user) annotate(object *unstructured.Unstructured, key, value string) {
	u.Helper()
	u.must(u.cluster.Patch(u.Context(), object, mergePatch(fmt.Sprintf(`{"metadata": {"annotations": {%q: %q}}}`, key, value))))
}

// Kinds, as the start of a manifest.
const (
	application = "apiVersion: core.oam.dev/v1beta1, kind: Application"
	revision    = "apiVersion: core.oam.dev/v1beta1, kind: ApplicationRevision"
	workflowRun = "apiVersion: core.oam.dev/v1alpha1, kind: WorkflowRun"
	configMap   = "apiVersion: v1, kind: ConfigMap"
	secret      = "apiVersion: v1, kind: Secret"
)

func (u *user) find(kind, namespace, name string) (*unstructured.Unstructured, error) {
	object := u.parse("{%s, metadata: {name: %s, namespace: %s}}", kind, name, namespace)
	return object, u.cluster.Get(u.Context(), client.ObjectKeyFromObject(object), object)
}

func (w *world) exists(kind, namespace, name string) bool {
	w.Helper()
	_, err := w.admin.find(kind, namespace, name)
	w.must(client.IgnoreNotFound(err))
	return err == nil
}

func (w *world) awaitExists(kind, namespace, name string, want bool) {
	w.Helper()
	w.eventually(func() error {
		if object, err := w.admin.find(kind, namespace, name); (err == nil) != want {
			return fmt.Errorf("want it to exist: %t; got %w\n%s", want, err, show(object))
		}
		return nil
	})
}

func show(value any) string {
	text, _ := yaml.Marshal(value)
	return string(text)
}

// holds ignores where YAML has broken its lines.
func (w *world) holds(text string, parts ...string) bool {
	text = strings.Join(strings.Fields(text), " ")
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, w.expand(part)) })
}

// await waits for an owner's status to hold the texts, and brings the owner up to date.
func (w *world) await(owner *unstructured.Unstructured, texts ...string) {
	w.Helper()
	w.eventually(func() error {
		w.must(w.admin.cluster.Get(w.Context(), client.ObjectKeyFromObject(owner), owner))
		if status := show(owner.Object["status"]); !w.holds(status, texts...) {
			return fmt.Errorf("the status of %s lacks %q:\n%s", owner.GetName(), texts, status)
		}
		return nil
	})
}

const (
	running   = "status: running workflow:"
	forbidden = `forbidden: User "$tenant" cannot`
)

func app(name, spec string) string {
	return fmt.Sprintf("{%s, metadata: {name: %s}, spec: {%s}}", application, name, spec)
}

// objects is a spec with one component that renders a manifest.
func objects(manifest string) string {
	return fmt.Sprintf("components: [{name: box, type: k8s-objects, properties: {objects: [%s]}}]", manifest)
}

func box(namespace string) string {
	return fmt.Sprintf("{%s, metadata: {name: box, namespace: %s}}", configMap, namespace)
}

func run(name, steps string) string {
	return fmt.Sprintf("{%s, metadata: {name: %s}, spec: {workflowSpec: {steps: [%s]}}}", workflowRun, name, steps)
}

func definition(kind, name, template string) string {
	return fmt.Sprintf("{apiVersion: core.oam.dev/v1beta1, kind: %sDefinition, metadata: {name: %s}, spec: {schematic: {cue: {template: %q}}}}", kind, name, template)
}
