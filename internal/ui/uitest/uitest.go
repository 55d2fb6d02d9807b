// Package uitest gives the dashboard's tests, with a browser or without, a cluster and users of it.
package uitest

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
	"github.com/lateen-dev/lateen/internal/ui"
)

// Cluster is a sandbox with the controller in it, and its administrator's client.
type Cluster struct {
	client.WithWatch
	Config *rest.Config
}

// Start installs Lateen in a sandbox, and runs the controller until the process ends.
func Start(box *sandbox.Sandbox) (*Cluster, error) {
	if err := (install.Options{SingleServer: true}).Install(context.Background(), box.Config()); err != nil {
		return nil, err
	}
	go func() {
		options := controller.Options{Logger: logr.Discard(), AllowLoopback: true, Resolve: box.Network().Resolve, Dial: box.Network().Dial}
		fmt.Println("the controller stopped:", controller.Run(context.Background(), box.Config(), options))
	}()
	c, err := Connect(box.Config())
	return &Cluster{c, box.Config()}, err
}

// Connect returns a client such as the CLI gives the dashboard.
func Connect(config *rest.Config) (client.WithWatch, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	return client.NewWithWatch(config, client.Options{Scheme: api.NewScheme()})
}

// Serve serves a dashboard until the test ends.
func Serve(t testing.TB, options ui.Options) *ui.Server {
	t.Helper()
	server, err := ui.Start(options)
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	return server
}

// Namespace returns the options of an administrator's dashboard of a new namespace.
func (c *Cluster) Namespace(t testing.TB) ui.Options {
	t.Helper()
	return ui.Options{Client: c, Cluster: "sandbox", Namespace: sandboxtest.Namespace(t, c.Config), OnlyNamespace: true}
}

// Put applies YAML documents in a namespace.
func (c *Cluster) Put(t testing.TB, namespace, documents string) {
	t.Helper()
	for document := range strings.SplitSeq(documents, "\n---\n") {
		object := &unstructured.Unstructured{}
		must(t, yaml.Unmarshal([]byte(document), object))
		object.SetNamespace(namespace)
		must(t, c.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("test"), client.ForceOwnership))
	}
}

// Reader returns the client of a user who may read the given resources in one namespace, and do nothing else.
func (c *Cluster) Reader(t testing.TB, namespace string, resources ...string) client.WithWatch {
	t.Helper()
	role := &rbacv1.Role{ObjectMeta: metav1.ObjectMeta{GenerateName: "reader-", Namespace: namespace}, Rules: []rbacv1.PolicyRule{
		{APIGroups: []string{"", v1beta1.GroupVersion.Group}, Resources: append(resources, "limitranges"), Verbs: []string{"get", "list", "watch"}},
	}}
	must(t, c.Create(t.Context(), role))
	must(t, c.Create(t.Context(), &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: role.Name, Namespace: namespace},
		RoleRef:    rbacv1.RoleRef{Kind: "Role", Name: role.Name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: role.Name}},
	}))
	config := rest.CopyConfig(c.Config)
	config.Impersonate.UserName = role.Name
	reader, err := Connect(config)
	must(t, err)
	// The role takes a moment to count, and LimitRanges show when it does.
	sandboxtest.Eventually(t, func() error { return reader.List(t.Context(), &corev1.LimitRangeList{}, client.InNamespace(namespace)) })
	return reader
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
