package main

import (
	"os"
	"testing"

	"github.com/lateen-dev/lateen/internal/sandbox"
)

// The chart's uninstall hook runs this. What it releases is tested with internal/install.
func TestReleasingFinalizersEndsByItself(t *testing.T) {
	box, err := sandbox.Start(t.Context(), sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("KUBECONFIG", box.Kubeconfig())
	os.Args = []string{"lateen-controller", "--system-definition-namespace=vela-system", "--release-finalizers"}
	if err := run(); err != nil {
		t.Error(err)
	}
	if err := box.Stop(); err != nil {
		t.Error(err)
	}
}
