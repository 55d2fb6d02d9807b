package operate_test

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/operate"
)

// parseRun reads "flag... name=phase/reason...", where a leading dot marks a sub-step.
func parseRun(text string) *v1alpha1.Progress {
	run := &v1alpha1.Progress{Phase: v1alpha1.RunExecuting}
	for word := range strings.FieldsSeq(text) {
		name, state, isStep := strings.Cut(word, "=")
		phase, reason, _ := strings.Cut(state, "/")
		name, isSub := strings.CutPrefix(name, ".")
		step := v1alpha1.StepStatus{Name: name, Phase: v1alpha1.StepPhase(phase), Reason: reason}
		switch {
		case isSub:
			top := &run.Steps[len(run.Steps)-1]
			top.SubSteps = append(top.SubSteps, step)
		case isStep:
			run.Steps = append(run.Steps, v1alpha1.TopStepStatus{StepStatus: step})
		default:
			*map[string]*bool{"suspend": &run.Suspend, "terminated": &run.Terminated, "finished": &run.Finished}[name] = true
		}
	}
	return run
}

func checkEdit(t *testing.T, edit operate.Edit, before, want string) {
	t.Helper()
	run := parseRun(before)
	err := edit(run)
	if message, refused := strings.CutPrefix(want, "error: "); refused {
		if err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got error %v, want %q", err, message)
		}
		want = before
	} else if err != nil {
		t.Fatal(err)
	}
	got, _ := yaml.Marshal(run)
	if wanted, _ := yaml.Marshal(parseRun(want)); string(got) != string(wanted) {
		t.Errorf("got\n%s\nwant\n%s", got, wanted)
	}
}

func TestEdits(t *testing.T) {
	for name, test := range map[string]struct {
		edit         operate.Edit
		before, want string
	}{
		"suspend all": {
			operate.Suspend(""),
			"a=succeeded b=running/Wait g=running .x=running/Wait .y=pending",
			"suspend a=succeeded b=suspending/Wait g=suspending .x=suspending/Wait .y=pending",
		},
		"suspend a sub-step": {
			operate.Suspend("x"),
			"b=running g=running .x=running .y=running", "suspend b=running g=suspending .x=suspending .y=running",
		},
		"suspend a group":         {operate.Suspend("g"), "g=running .x=running .y=succeeded", "suspend g=suspending .x=suspending .y=succeeded"},
		"suspend a finished step": {operate.Suspend("a"), "a=succeeded b=running", `error: step "a" is succeeded, not running`},
		"suspend an unknown step": {operate.Suspend("c"), "a=running", `error: no step "c", only [a]`},
		"suspend a finished run":  {operate.Suspend(""), "finished a=succeeded", "error: already finished"},
		"resume all": {
			operate.Resume(""),
			"suspend a=suspending/Suspend g=suspending .x=suspending/Wait", "a=running/Suspend g=running .x=running/Wait",
		},
		"resume one": {
			operate.Resume("b"),
			"suspend a=suspending/Suspend b=suspending/Suspend", "a=suspending/Suspend b=running/Suspend",
		},
		"resume what is not suspended": {operate.Resume(""), "a=running", "a=running"},
		"resume a clean-up":            {operate.Resume(""), "suspend terminated a=suspending/Suspend", "terminated a=running/Suspend"},
		"terminate": {
			operate.Terminate,
			"suspend a=failed/Timeout b=failed/Execute c=pending d=succeeded g=suspending .x=suspending/Suspend .y=failed/FailedAfterRetries",
			"terminated a=failed/Timeout b=failed/Terminate c=pending d=succeeded g=failed/Terminate .x=failed/Terminate .y=failed/FailedAfterRetries",
		},
		"terminate a finished run": {operate.Terminate, "finished terminated a=failed/Action", "error: already finished"},
	} {
		t.Run(name, func(t *testing.T) { checkEdit(t, test.edit, test.before, test.want) })
	}
}

func TestRewind(t *testing.T) {
	const dag = "modes: {steps: DAG}\n"
	for name, test := range map[string]struct{ workflow, step, before, want string }{
		"in order": {
			"steps: [{name: a}, {name: b}, {name: c}]", "b",
			"finished terminated a=succeeded b=failed/Action c=skipped", "a=succeeded",
		},
		"succeeded":  {"steps: [{name: a}, {name: b}, {name: c}]", "b", "a=succeeded b=succeeded c=running/Wait", "a=succeeded"},
		"unfinished": {"steps: [{name: a}]", "a", "a=running", "error: only a step that has failed or succeeded"},
		"unknown":    {"steps: [{name: a}]", "z", "a=failed", `error: no step "z"`},
		"dependants and readers": {
			dag + `steps:
- {name: a, outputs: [{name: db.host}]}
- {name: b, dependsOn: [a]}
- {name: c, dependsOn: [b]}
- {name: whole, inputs: [{from: db}]}
- {name: part, inputs: [{from: "db.host[0]"}]}
- {name: other, inputs: [{from: db.hostname}]}`, "a",
			"a=failed b=skipped c=skipped whole=succeeded part=succeeded other=succeeded", "other=succeeded",
		},
		"aliases and components": {
			dag + `components: [{name: db}, {name: api, dependsOn: [db]}, {name: cache}]
steps:
- {name: a, type: apply-component, properties: {component: db}}
- {name: b, type: apply-component, properties: {component: api}}
- {name: c, type: apply-component, properties: {component: cache}}`, "db",
			"a=failed b=skipped c=succeeded", "c=succeeded",
		},
		"generated steps": {
			dag + "components: [{name: db, outputs: [{name: url}]}, {name: api, inputs: [{from: url}]}, {name: cache}]", "db",
			"db=failed api=succeeded cache=succeeded", "cache=succeeded",
		},
		"sub-step": {
			dag + `steps:
- {name: g, type: step-group, subSteps: [{name: x}, {name: w}, {name: z, dependsOn: [x]}]}
- {name: after, dependsOn: [g]}
- {name: beside, dependsOn: [w]}`, "x",
			"g=failed/Action .x=failed/Action .w=succeeded .z=skipped after=skipped beside=succeeded", "g=running .w=succeeded beside=succeeded",
		},
		"group in order": {
			"steps: [{name: g, type: step-group, mode: StepByStep, subSteps: [{name: w}, {name: x}, {name: z}]}]", "x",
			"g=failed .w=succeeded .x=failed .z=skipped", "g=running .w=succeeded",
		},
		"whole group": {
			dag + "steps: [{name: g, type: step-group, subSteps: [{name: w}, {name: x}]}, {name: b, dependsOn: [w]}]", "g",
			"g=failed .w=succeeded .x=failed b=succeeded", "",
		},
		"items in order": {
			dag + "steps: [{name: l, forEach: {from: list}, outputs: [{name: out}]}, {name: b, inputs: [{from: out}]}]", "l-1",
			"l=failed .l-0=succeeded .l-1=failed .l-2=skipped b=succeeded", "l=running .l-0=succeeded",
		},
		"items at once": {
			`steps:
- name: l
  type: step-group
  forEach: {from: list, mode: DAG}
  subSteps: [{name: build, outputs: [{name: image}]}, {name: re-build}, {name: ship, inputs: [{from: image}]}]`, "l-eu-build",
			"l=failed .l-eu-build=failed .l-us-build=succeeded .l-eu-re-build=succeeded .l-eu-ship=succeeded .l-us-ship=succeeded",
			"l=running .l-us-build=succeeded .l-eu-re-build=succeeded .l-us-ship=succeeded",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var workflow operate.Workflow
			if err := yaml.UnmarshalStrict([]byte(test.workflow), &workflow); err != nil {
				t.Fatal(err)
			}
			checkEdit(t, operate.Rewind(workflow, test.step), test.before, test.want)
		})
	}
}
