package sandbox_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/lateen-dev/lateen/internal/sandbox"
)

// childDirVariable makes the test binary run a sandbox on a folder, until its
// standard input closes.
const childDirVariable = "LATEEN_SANDBOX_TEST_DIR"

func runChild(dir string) {
	s, err := sandbox.Start(context.Background(), sandbox.Options{Dir: dir})
	if err != nil {
		panic(err)
	}
	fmt.Println(s.Kubeconfig())
	_, err = io.Copy(io.Discard, os.Stdin)
	if err := errors.Join(err, s.Stop()); err != nil {
		panic(err)
	}
}

// child is a sandbox in a process of its own.
type child struct {
	*exec.Cmd
	stdin      io.Closer
	stdout     *bufio.Reader
	stderr     bytes.Buffer
	kubeconfig string
}

func startChild(t *testing.T, dir string) *child {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	c := &child{Cmd: exec.CommandContext(t.Context(), self)}
	c.Env, c.Stderr = append(os.Environ(), childDirVariable+"="+dir), &c.stderr
	c.stdin, err = c.StdinPipe()
	must(t, err)
	stdout, err := c.StdoutPipe()
	must(t, err)
	c.stdout = bufio.NewReader(stdout)
	must(t, c.Start())
	line, err := c.stdout.ReadString('\n')
	if err != nil {
		exit := c.Wait()
		t.Fatalf("the sandbox did not start (%v): %s", exit, &c.stderr)
	}
	c.kubeconfig = strings.TrimSuffix(line, "\n")
	return c
}

func clientFromKubeconfig(t *testing.T, path string) kubernetes.Interface {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", path)
	must(t, err)
	config.QPS = -1
	return clientFor(t, config)
}

func start(t *testing.T, opts sandbox.Options) *sandbox.Sandbox {
	t.Helper()
	s, err := sandbox.Start(t.Context(), opts)
	must(t, err)
	t.Cleanup(func() { must(t, s.Stop()) })
	return s
}

func scaleWeb(t *testing.T, client kubernetes.Interface, replicas int) {
	t.Helper()
	deployments := client.AppsV1().Deployments(corev1.NamespaceDefault)
	_, err := deployments.Patch(t.Context(), "web", types.MergePatchType, fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas), metav1.PatchOptions{})
	must(t, err)
	await(t, deployments, "web", rolledOut)
}

func TestStateSurvivesKillAndStop(t *testing.T) {
	t.Parallel()
	// Too long for the path of a unix socket, and not safe in a URL.
	dir := filepath.Join(t.TempDir(), strings.Repeat("long ", 30)+"100% #1")

	first := startChild(t, dir)
	client := clientFromKubeconfig(t, first.kubeconfig) // used throughout
	deployments := client.AppsV1().Deployments(corev1.NamespaceDefault)
	created := create(t, deployments, webDeployment(2))
	await(t, deployments, "web", rolledOut)
	token := tokenFor(t, client, corev1.NamespaceDefault, "default")
	if _, err := sandbox.Start(t.Context(), sandbox.Options{Dir: dir}); !errors.Is(err, sandbox.ErrDirInUse) || !strings.Contains(err.Error(), dir) {
		t.Fatalf("a second sandbox on the folder gave %v, want ErrDirInUse and the folder", err)
	}
	must(t, first.Process.Kill())
	if first.Wait() == nil {
		t.Fatal("the sandbox exited before it was killed")
	}

	second := startChild(t, dir)
	scaleWeb(t, client, 3)
	// Stopping must cut this watch off, and quietly.
	watch, err := deployments.Watch(t.Context(), metav1.ListOptions{})
	must(t, err)
	defer watch.Stop()
	must(t, second.stdin.Close())
	stdout, err := io.ReadAll(second.stdout)
	must(t, errors.Join(err, second.Wait()))
	if output := string(stdout) + first.stderr.String() + second.stderr.String(); output != "" {
		t.Errorf("the sandbox printed %q", output)
	}
	if log, err := os.ReadFile(filepath.Join(dir, "sandbox.log")); !bytes.Contains(log, []byte("Serving securely")) {
		t.Errorf("the log lacks the API server's lines: %q, %v", log, err)
	}

	third := start(t, sandbox.Options{Dir: dir})
	scaleWeb(t, client, 5)
	if got := await(t, deployments, "web", exists); got.UID != created.UID {
		t.Errorf("the Deployment has UID %s, want %s", got.UID, created.UID)
	}
	assertDistinctIPs(t, client, corev1.NamespaceDefault, 5)
	_, err = clientWithToken(t, third.Config(), token).Discovery().ServerVersion()
	must(t, err)
}

func TestTakenPort(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := start(t, sandbox.Options{Dir: dir})
	must(t, first.Stop())
	squatter, err := net.Listen("tcp", strings.TrimPrefix(first.Config().Host, "https://"))
	must(t, err)
	defer func() { must(t, squatter.Close()) }()

	port := squatter.Addr().(*net.TCPAddr).Port
	if _, err := sandbox.Start(t.Context(), sandbox.Options{Dir: dir, Port: port}); err == nil || !strings.Contains(err.Error(), fmt.Sprint("port ", port)) {
		t.Fatalf("asking for a taken port gave %v, want an error that names it", err)
	}
	moved := start(t, sandbox.Options{Dir: dir})
	_, err = clientFromKubeconfig(t, moved.Kubeconfig()).Discovery().ServerVersion()
	must(t, err)
}

func TestSandboxesStartedAtOnceAreIndependent(t *testing.T) {
	t.Parallel()
	var (
		sandboxes [2]*sandbox.Sandbox
		errs      [2]error
		starting  sync.WaitGroup
	)
	for i, delay := range []time.Duration{0, time.Hour} {
		starting.Go(func() { sandboxes[i], errs[i] = sandbox.Start(t.Context(), sandbox.Options{StartDelay: delay}) })
	}
	starting.Wait()
	must(t, errors.Join(errs[:]...))
	quick, slow := sandboxes[0], sandboxes[1]
	defer func() { must(t, errors.Join(quick.Stop(), slow.Stop())) }()

	const pod = `{metadata: {name: same}, spec: {containers: [{name: main, image: nginx}]}}`
	quickPods := clientFor(t, quick.Config()).CoreV1().Pods(corev1.NamespaceDefault)
	slowPods := clientFor(t, slow.Config()).CoreV1().Pods(corev1.NamespaceDefault)
	create(t, slowPods, pod)
	create(t, quickPods, pod)
	await(t, quickPods, "same", ready)

	must(t, quick.Stop())
	if _, err := os.Stat(filepath.Dir(quick.Kubeconfig())); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the temporary folder outlived Stop: %v", err)
	}
	await(t, slowPods, "same", waiting("ContainerCreating", ""))
}

func TestCancelledStartLeavesNothing(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	// The deadlines fall in different phases; any that is met is fine too.
	for _, deadline := range []time.Duration{0, 30 * time.Millisecond, 400 * time.Millisecond, 1100 * time.Millisecond} {
		ctx, cancel := context.WithTimeout(t.Context(), deadline)
		s, err := sandbox.Start(ctx, sandbox.Options{})
		cancel()
		if err == nil && deadline > 0 {
			must(t, s.Stop())
		} else if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Start with a deadline of %s gave %v", deadline, err)
		}
		if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
			t.Errorf("a deadline of %s left %v, %v", deadline, left, err)
		}
	}
}

func TestBadOptions(t *testing.T) {
	t.Parallel()
	damaged := t.TempDir()
	authority := filepath.Join(damaged, "pki", "authority.pem")
	must(t, os.MkdirAll(filepath.Dir(authority), 0o700))
	must(t, os.WriteFile(authority, []byte("not a key"), 0o600))

	for want, opts := range map[string]sandbox.Options{
		"port 70000":          {Port: 70000},
		"-1s is negative":     {StartDelay: -time.Second},
		"create state folder": {Dir: authority},
		"read " + authority:   {Dir: damaged},
	} {
		if _, err := sandbox.Start(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Start(%+v) gave %v, want %q", opts, err, want)
		}
	}
}

func BenchmarkStartAndStop(b *testing.B) {
	for b.Loop() {
		s, err := sandbox.Start(b.Context(), sandbox.Options{})
		if err != nil {
			b.Fatal(err)
		}
		if err := s.Stop(); err != nil {
			b.Fatal(err)
		}
	}
}
