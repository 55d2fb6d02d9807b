// Package sandboxtest lets the tests of a package share one sandbox.
//
//	var config *rest.Config
//
//	func TestMain(m *testing.M) {
//		sandboxtest.Main(m, func(s *sandbox.Sandbox) error {
//			config = s.Config()
//			return nil
//		})
//	}
package sandboxtest

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/internal/sandbox"
)

const (
	// patience is generous, since only a failing test waits it out.
	patience = 45 * time.Second
	poll     = 20 * time.Millisecond
)

// Main starts a sandbox, hands it to setup, runs the tests, stops the sandbox
// and exits with the tests' result.
func Main(m *testing.M, setup func(*sandbox.Sandbox) error) {
	ctrllog.SetLogger(logr.Discard()) // or it complains that none is set
	code, err := run(m, setup)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func run(m *testing.M, setup func(*sandbox.Sandbox) error) (code int, err error) {
	s, err := sandbox.Start(context.Background(), sandbox.Options{})
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, s.Stop()) }()
	if err := setup(s); err != nil {
		return 0, fmt.Errorf("set up sandbox: %w", err)
	}
	return m.Run(), nil
}

// Parallel lets n tests run at once, unless -parallel says otherwise. It is for tests that mostly
// wait, and is called before Main.
func Parallel(n int) {
	if err := flag.Set("test.parallel", strconv.Itoa(n)); err != nil {
		panic(err)
	}
}

// Namespace creates a namespace that is ready for pods, and returns its name.
// It goes with the sandbox: deleting it would only slow the other tests down.
func Namespace(t testing.TB, config *rest.Config) string {
	t.Helper()
	clientset, err := kubernetes.NewForConfig(config)
	if err != nil {
		t.Fatalf("create client: %v", err)
	}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	if namespace, err = clientset.CoreV1().Namespaces().Create(t.Context(), namespace, metav1.CreateOptions{}); err != nil {
		t.Fatalf("create namespace: %v", err)
	}
	if err := sandbox.WaitForNamespace(t.Context(), clientset, namespace.Name); err != nil {
		t.Fatalf("wait for namespace %s: %v", namespace.Name, err)
	}
	return namespace.Name
}

// Parse reads a YAML document that is written in Go source, and so may be indented with tabs.
func Parse(t testing.TB, text string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(text, "\t", "  ")), object); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return object
}

// Apply applies an object as a user with kubectl would, in namespace unless it names its own.
func Apply(ctx context.Context, cluster client.Client, namespace string, object *unstructured.Unstructured) error {
	object.SetNamespace(cmp.Or(object.GetNamespace(), namespace))
	return cluster.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("user"), client.ForceOwnership)
}

// Eventually calls check until it returns nil. If that takes too long, the test
// fails with check's last error.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatalf("still failing after %s: %v", patience, err)
		}
		time.Sleep(poll)
	}
}
