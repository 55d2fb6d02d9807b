package operate_test

import (
	"cmp"
	"context"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

// The cluster has no controller, so that each test decides what is stored.
var (
	config  *rest.Config
	cluster client.Client
)

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(s *sandbox.Sandbox) (err error) {
		config = s.Config()
		if err := (install.Options{SingleServer: true}).Install(context.Background(), config); err != nil {
			return err
		}
		cluster, err = client.New(config, client.Options{Scheme: api.NewScheme()})
		return err
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func specOf(component string) v1beta1.ApplicationSpec {
	return v1beta1.ApplicationSpec{Components: []v1beta1.Component{{Name: component, Type: "worker"}}}
}

func TestAnEditThatConflictsIsMadeOnAFreshRead(t *testing.T) {
	run := &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Name: "run", Namespace: sandboxtest.Namespace(t, config)}}
	must(t, cluster.Create(t.Context(), run))
	run.Status.Progress = *parseRun("a=running/Wait")
	must(t, cluster.Status().Update(t.Context(), run))
	stale := run.DeepCopy()
	run.Status.Progress = *parseRun("a=succeeded b=running")
	must(t, cluster.Status().Update(t.Context(), run))

	changed, err := operate.Apply(t.Context(), cluster, stale, operate.Terminate)
	must(t, err)
	must(t, cluster.Get(t.Context(), client.ObjectKeyFromObject(run), run))
	a, b := run.Status.Steps[0], run.Status.Steps[1]
	if !changed || !run.Status.Terminated || a.Phase != v1alpha1.StepSucceeded || a.Reason != "" || b.Reason != v1alpha1.ReasonTerminate {
		t.Errorf("changed is %t and the status %+v, want a kept and b terminated", changed, run.Status.Progress)
	}

	must(t, operate.Restart(t.Context(), cluster, run))
	if operate.ProgressOf(run) != nil || len(run.Status.Steps) > 0 {
		t.Errorf("after a restart the status is %+v", run.Status)
	}
}

func TestRollback(t *testing.T) {
	// A revision has one component, and succeeded at a minute, or never if that is 0.
	type revision struct {
		name, component string
		minute          int
	}
	for _, test := range []struct {
		reason, component, latest string
		revisions                 []revision
		want                      string
	}{
		{"failed ones are passed over", "c", "app-v3", []revision{{"app-v1", "a", 1}, {"app-v2", "b", 0}, {"app-v3", "c", 0}}, "app-v1"},
		{"a reused one is recent", "c", "app-v3", []revision{{"app-v1", "a", 3}, {"app-v2", "b", 2}, {"app-v3", "c", 4}}, "app-v1"},
		{"numbers break a tie", "c", "app-v11", []revision{{"app-v9", "a", 1}, {"app-v10", "b", 1}, {"app-v11", "c", 1}}, "app-v10"},
		{"a refused edit has no revision", "x", "app-v2", []revision{{"app-v1", "a", 1}, {"app-v2", "b", 2}}, "app-v2"},
		{"the spec is not what changed", "b", "app-v3", []revision{{"app-v1", "a", 1}, {"app-v2", "b", 2}, {"app-v3", "b", 0}}, "revision app-v2 has the same spec"},
	} {
		t.Run(test.reason, func(t *testing.T) {
			namespace := sandboxtest.Namespace(t, config)
			app := &v1beta1.Application{ObjectMeta: metav1.ObjectMeta{Name: "app", Namespace: namespace}, Spec: specOf(test.component)}
			must(t, cluster.Create(t.Context(), app))
			app.Status.LatestRevision = &v1beta1.Revision{Name: test.latest}
			components := map[string]string{}
			for _, r := range test.revisions {
				stored := &v1beta1.ApplicationRevision{ObjectMeta: metav1.ObjectMeta{Name: r.name, Namespace: namespace, Labels: map[string]string{oam.LabelAppName: "app"}}}
				stored.Spec.Application.Spec, components[r.name] = specOf(r.component), r.component
				must(t, cluster.Create(t.Context(), stored))
				stored.Status.Succeeded, stored.Status.Workflow = r.minute > 0, &v1beta1.WorkflowStatus{}
				stored.Status.Workflow.EndTime = metav1.NewTime(time.Unix(int64(r.minute)*60, 0))
				must(t, cluster.Status().Update(t.Context(), stored))
			}

			got, err := operate.Rollback(t.Context(), cluster, app)
			if err != nil && !strings.HasPrefix(err.Error(), test.want) || err == nil && got != test.want {
				t.Fatalf("got %q and error %v, want %s", got, err, test.want)
			}
			must(t, cluster.Get(t.Context(), client.ObjectKeyFromObject(app), app))
			if got, want := app.Spec.Components[0].Name, cmp.Or(components[test.want], test.component); got != want {
				t.Errorf("the stored spec has component %s, want %s", got, want)
			}
		})
	}
}
