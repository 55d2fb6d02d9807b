package limits_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

const memoryCap = 2 << 30

// runCapped is a controller that dies if it asks for more than memoryCap.
func runCapped(crashFile string) error {
	if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: memoryCap, Max: memoryCap}); err != nil {
		return err
	}
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		return err
	}
	return controller.Run(context.Background(), config, controller.Options{CrashFile: crashFile})
}

// supervise runs capped controllers one after another, as a kubelet would, and yields the last words of each.
func supervise(t *testing.T) <-chan string {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	env := append(os.Environ(), "KUBECONFIG="+kubeconfig, childVariable+"="+filepath.Join(t.TempDir(), "crash"))
	deaths, stopped := make(chan string, 10), make(chan struct{})
	go func() {
		defer close(stopped)
		for range cap(deaths) {
			child := exec.CommandContext(t.Context(), self)
			child.Env = env
			output, err := child.CombinedOutput()
			if t.Context().Err() != nil {
				return
			}
			deaths <- fmt.Sprintf("%v: %.300s", err, output)
		}
	}()
	t.Cleanup(func() { <-stopped })
	return deaths
}

func TestATemplateThatKillsTheProcessIsNotStartedAgain(t *testing.T) {
	if runtime.GOOS != "linux" || underRace() {
		t.Skip("only Linux enforces the cap, and the race detector needs more")
	}
	w := &world{T: t, namespace: sandboxtest.Namespace(t, config)}
	deaths := supervise(t)
	w.define("WorkflowStep", "square", "import \"strings\"\nlet text = \"x\" * parameter.size\nlength: len(strings.Replace(text, \"x\", text, -1))", "")
	w.deploy("greedy", steps("{name: s, type: square, properties: {size: 100000}}"))
	w.await("greedy", v1beta1.PhaseWorkflowFailed, "the evaluation ran away: the process died twice")

	w.deploy("bystander", steps("{name: s, type: square, properties: {size: 10}}"))
	w.await("bystander", v1beta1.PhaseRunning)
	w.deploy("greedy", steps("{name: s, type: square, properties: {size: 10}}"))
	w.await("greedy", v1beta1.PhaseRunning)

	if len(deaths) != 2 {
		t.Errorf("the controller died %d times, want 2", len(deaths))
	}
	for range len(deaths) {
		if words := <-deaths; !strings.Contains(words, "out of memory") {
			t.Errorf("the controller died of %s", words)
		}
	}
}
