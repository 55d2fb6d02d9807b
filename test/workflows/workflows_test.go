// Package workflows_test runs a corpus of workflows, and compares how they end with how they
// ended on KubeVela. README.md describes the cases.
package workflows_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

const (
	// retries is what KubeVela was given for the recording.
	retries = 2
	// patience is generous, since only a failing test waits it out.
	patience = time.Minute
)

var config *rest.Config

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(box *sandbox.Sandbox) error {
		config = box.Config()
		return install.Options{SingleServer: true}.Install(context.Background(), config)
	})
}

func TestWorkflowsEndAsRecorded(t *testing.T) {
	cases := readCases(t)
	cluster, err := client.New(config, client.Options{Scheme: api.NewScheme()})
	must(t, err)
	steps, err := manifest.Read([]string{"testdata/steps"}, nil)
	must(t, err)
	for _, step := range steps {
		step.Content.SetNamespace(oam.SystemNamespace)
		must(t, cluster.Create(t.Context(), step.Content))
	}
	ended := make(chan error)
	go func() {
		ended <- controller.Run(t.Context(), config, controller.Options{Limits: engine.Limits{Retries: new(retries)}})
	}()
	t.Cleanup(func() { must(t, <-ended) })

	namespace := sandboxtest.Namespace(t, config)
	for _, c := range cases {
		c.app.Namespace = namespace
		must(t, cluster.Create(t.Context(), &c.app))
	}

	// All must hold in one listing, so that a run which only passes through the wanted state does not count.
	got := map[string]string{}
	err = wait.PollUntilContextTimeout(t.Context(), 250*time.Millisecond, patience, false, func(context.Context) (bool, error) {
		var list v1beta1.ApplicationList
		if err := cluster.List(t.Context(), &list, client.InNamespace(namespace)); err != nil {
			return false, err
		}
		for _, app := range list.Items {
			got[app.Name] = outcome(&app)
		}
		return !slices.ContainsFunc(cases, func(c testCase) bool { return got[c.app.Name] != c.want }), nil
	})
	if !wait.Interrupted(err) {
		must(t, err)
	}
	for _, c := range cases {
		t.Run(c.app.Name, func(t *testing.T) {
			if got[c.app.Name] != c.want {
				t.Errorf("%s", diff.Diff("want", []byte(c.want), "got", []byte(got[c.app.Name])))
			}
		})
	}
}

type testCase struct {
	app  v1beta1.Application
	want string
}

func readCases(t *testing.T) []testCase {
	t.Helper()
	paths, err := filepath.Glob("testdata/cases/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no cases (%v)", err)
	}
	cases := make([]testCase, len(paths))
	for i, path := range paths {
		if cases[i], err = readCase(path); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
	}
	return cases
}

func readCase(path string) (c testCase, err error) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return c, err
	}
	sections := map[string]string{}
	for _, file := range archive.Files {
		sections[file.Name] = string(file.Data)
	}
	if c.want = sections["kubevela"]; c.want == "" {
		return c, errors.New("has no recording from KubeVela")
	}
	if own, differs := sections["lateen"]; differs {
		reason, want, _ := strings.Cut(own, "\n")
		if !strings.HasPrefix(reason, "# ") || want == c.want {
			return c, errors.New("a lateen section must start with a reason, and differ from the recording")
		}
		c.want = want
	}
	err = yaml.UnmarshalStrict([]byte(sections["application.yaml"]), &c.app)
	return c, err
}

// outcome has a line for the Application, one for its run, and one for each step that has a
// status. Steps are sorted by name, since the order of their entries depends on timing.
func outcome(app *v1beta1.Application) string {
	text := fmt.Sprintf("application %s\n", app.Status.Phase)
	run := app.Status.Workflow
	if run == nil {
		return text
	}
	text += "run " + string(run.Phase)
	if !run.Finished {
		text += " (unfinished)"
	}
	var steps []string
	add := func(prefix string, step v1alpha1.StepStatus) {
		steps = append(steps, strings.TrimSpace(fmt.Sprintf("step %s%s %s %s", prefix, step.Name, step.Phase, step.Reason))+"\n")
	}
	for _, step := range run.Steps {
		add("", step.StepStatus)
		for _, sub := range step.SubSteps {
			add(step.Name+"/", sub)
		}
	}
	slices.Sort(steps)
	return text + "\n" + strings.Join(steps, "")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
