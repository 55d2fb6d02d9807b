package e2e_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/sandbox"
)

// member is another sandbox, which the controller reaches over a line that a test can silence.
type member struct {
	client.Client
	secret *corev1.Secret
	// silent is held for writing while nothing gets through.
	silent sync.RWMutex
}

// join registers a sandbox as a cluster of the given name, with the world's namespace in it.
func (w *world) join(box *sandbox.Sandbox, name string, labels map[string]string) *member {
	w.Helper()
	direct, err := client.New(box.Config(), client.Options{})
	w.must(err)
	w.must(direct.Create(w.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}}))
	m := &member{Client: direct}
	line, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	w.Cleanup(func() { _ = line.Close() })
	go m.forward(line, strings.TrimPrefix(box.Config().Host, "https://"))

	overLine := rest.CopyConfig(box.Config())
	overLine.Host = "https://" + line.Addr().String()
	m.secret, err = clusters.SecretOf(oam.SystemNamespace, name, overLine, labels)
	w.must(err)
	w.must(cluster.Create(w.Context(), m.secret))
	w.Cleanup(func() { _ = cluster.Delete(context.Background(), m.secret) })
	return m
}

func (m *member) forward(line net.Listener, address string) {
	for near, err := line.Accept(); err == nil; near, err = line.Accept() {
		far, err := net.Dial("tcp", address)
		if err != nil {
			_ = near.Close()
			continue
		}
		for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
			go func() {
				_, _ = io.Copy(gated{ends[0], &m.silent}, ends[1])
				_ = ends[0].Close()
			}()
		}
	}
}

// silence makes the cluster time out, until restore is called.
func (m *member) silence() (restore func()) {
	m.silent.Lock()
	return sync.OnceFunc(m.silent.Unlock)
}

type gated struct {
	to     io.Writer
	silent *sync.RWMutex
}

func (g gated) Write(p []byte) (int, error) {
	g.silent.RLock()
	defer g.silent.RUnlock()
	return g.to.Write(p)
}

// valueIn returns the key v of a ConfigMap in a member, or "absent".
func (w *world) valueIn(m *member, name string) string {
	w.Helper()
	var object corev1.ConfigMap
	err := m.Get(w.Context(), w.key(name), &object)
	if w.must(client.IgnoreNotFound(err)); err != nil {
		return "absent"
	}
	return object.Data["v"]
}

func (w *world) awaitBoxIn(m *member, want string) {
	w.Helper()
	const name = "box"
	w.eventually(func() error {
		if got := w.valueIn(m, name); got != want {
			return fmt.Errorf("%s in %s: got %s, want %s", name, m.secret.Name, got, want)
		}
		return nil
	})
}
