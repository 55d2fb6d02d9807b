package cli_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/rogpeppe/go-internal/testscript"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/internal/cli"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

// patience is generous, since only a failing test waits it out.
const patience = time.Minute

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"lateen": func() { os.Exit(cli.Main(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
	})
}

// TestOffline runs the scripts that start no sandbox and have no cluster.
func TestOffline(t *testing.T) { runScripts(t, "offline", nil) }

// TestLocal runs the scripts that start sandboxes of their own, which takes seconds.
func TestLocal(t *testing.T) { runScripts(t, "local", nil) }

func TestEveryExampleIsRun(t *testing.T) {
	examples, errExamples := os.ReadDir("../../examples")
	shop, errShop := os.ReadFile("testdata/local/example.txtar")
	others, errOthers := os.ReadFile("testdata/local/examples.txtar")
	if err := errors.Join(errExamples, errShop, errOthers); err != nil {
		t.Fatal(err)
	}
	for _, example := range examples {
		if !example.IsDir() && !strings.Contains(string(shop)+string(others), " $EXAMPLES/"+example.Name()) {
			t.Errorf("no script runs examples/%s", example.Name())
		}
	}
}

// TestCluster runs scripts against one `lateen sandbox`, each with a kubeconfig whose context
// has a new namespace, $NS.
func TestCluster(t *testing.T) {
	ctrllog.SetLogger(logr.Discard())
	kubeconfig := startSandbox(t)
	runScripts(t, "cluster", func(env *testscript.Env) error {
		own, err := clientcmd.LoadFromFile(kubeconfig)
		if err != nil {
			return err
		}
		config, err := clientcmd.NewDefaultClientConfig(*own, nil).ClientConfig()
		if err != nil {
			return err
		}
		namespace := sandboxtest.Namespace(t, config)
		own.Contexts[own.CurrentContext].Namespace = namespace
		env.Setenv("NS", namespace)
		env.Setenv("KUBECONFIG", filepath.Join(env.WorkDir, ".kubeconfig"))
		return clientcmd.WriteToFile(*own, env.Getenv("KUBECONFIG"))
	})
}

func runScripts(t *testing.T, dir string, setup func(*testscript.Env) error) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join("testdata", dir),
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"eventually": eventually, "exits": exits, "kube": kube, "empty": empty},
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			if setup == nil {
				return nil
			}
			return setup(env)
		},
	})
}

func startSandbox(t *testing.T) (kubeconfig string) {
	dir := t.TempDir()
	cmd := exec.Command("lateen", "sandbox", "--dir", dir)
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		signalErr := cmd.Process.Signal(os.Interrupt)
		_, readErr := io.Copy(io.Discard, out)
		if err := errors.Join(signalErr, readErr, cmd.Wait()); err != nil {
			t.Errorf("stop the sandbox: %v", err)
		}
	})
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if path, ok := strings.CutPrefix(lines.Text(), "  export KUBECONFIG="); ok {
			return strings.Trim(path, "'")
		}
	}
	t.Fatal("the sandbox printed no kubeconfig")
	return ""
}

// eventually PATTERN COMMAND... repeats a command until its output matches.
func eventually(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	err := wait.PollUntilContextTimeout(context.Background(), 150*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		return ts.Exec(args[1], args[2:]...) == nil && pattern.MatchString(ts.ReadFile("stdout")), nil
	})
	if err != nil {
		ts.Fatalf("no match for %q", args[0])
	}
}

// exits CODE COMMAND... runs a command, and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, want %s", code, args[0])
	}
}

// empty DIR checks that a folder holds nothing.
func empty(ts *testscript.TestScript, negated bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	if (len(entries) == 0) == negated {
		ts.Fatalf("%s holds %v", args[0], entries)
	}
}

// kube get|patch APIVERSION KIND NAME [PATCH] stands in for kubectl, in the namespace $NS.
func kube(ts *testscript.TestScript, negated bool, args []string) {
	config, err := clientcmd.BuildConfigFromFlags("", ts.Getenv("KUBECONFIG"))
	ts.Check(err)
	c, err := client.New(config, client.Options{FieldOwner: "someone-else"})
	ts.Check(err)
	object := &unstructured.Unstructured{}
	object.SetAPIVersion(args[1])
	object.SetKind(args[2])
	object.SetName(args[3])
	object.SetNamespace(ts.Getenv("NS"))
	if args[0] == "patch" {
		err = c.Patch(context.Background(), object, client.RawPatch(types.MergePatchType, []byte(args[4])))
	} else {
		err = c.Get(context.Background(), client.ObjectKeyFromObject(object), object)
	}
	ts.Check(client.IgnoreNotFound(err))
	if found := err == nil; found == negated {
		ts.Fatalf("%s %s: found is %t", args[2], args[3], found)
	}
	object.SetManagedFields(nil)
	text, err := yaml.Marshal(object)
	ts.Check(err)
	_, err = fmt.Fprintf(ts.Stdout(), "%s", text)
	ts.Check(err)
}
