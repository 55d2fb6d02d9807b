package main

import (
	"os"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lateen-dev/lateen/internal/sandbox"
)

// main sets process-wide loggers, so it cannot share a process with an API server.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"lateen-controller": main})
}

// The chart's uninstall hook runs this. What it releases is tested with internal/install.
func TestReleasingFinalizersEndsByItself(t *testing.T) {
	box, err := sandbox.Start(t.Context(), sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "lateen-controller", "--system-definition-namespace=vela-system", "--release-finalizers")
	command.Env = append(os.Environ(), "KUBECONFIG="+box.Kubeconfig())
	if said, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, said)
	}
	if err := box.Stop(); err != nil {
		t.Error(err)
	}
}
