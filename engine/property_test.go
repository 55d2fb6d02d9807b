package engine_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"pgregory.net/rapid"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/seeded"
)

// generator draws workflows in which steps refer only to earlier ones.
type generator struct {
	*rapid.T
	// racy allows what makes the outcome depend on timing: #Break, and timeouts of groups.
	racy  bool
	count int
	// dependsOn holds the declared dependencies of every step.
	dependsOn map[string][]string
}

func pick[T any](t *rapid.T, label string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, label)
}

func (g *generator) step(earlier []string) v1alpha1.SubStep {
	g.count++
	step := v1alpha1.SubStep{Name: fmt.Sprint("s", g.count), Type: pick(g.T, "type", "ok", "ok", "ok", "poll", "slow", "gate", "nap", "fail", "error", "wait", "break")}
	step.Outputs = []v1alpha1.Output{{Name: step.Name, ValueFrom: `{"field": 1}`}}
	step.If = pick(g.T, "if", "", "", "", "", "always", "false")
	switch step.Type {
	case "wait":
		step.Timeout = "5s"
	case "error":
		step.Retry = &v1alpha1.Retry{Limit: new(int32(2))}
	case "break":
		if !g.racy {
			step.Type = "ok"
		}
	}
	for range min(len(earlier), rapid.IntRange(0, 2).Draw(g.T, "links")) {
		switch other := pick(g.T, "other", earlier...); pick(g.T, "link", "dependsOn", "dependsOn", "if", "input", "field") {
		case "if":
			step.If = other + "." + pick(g.T, "phase", "succeeded", "failed")
			fallthrough
		case "dependsOn":
			step.DependsOn = append(step.DependsOn, other)
		case "input":
			step.Inputs = append(step.Inputs, v1alpha1.Input{From: other})
		case "field":
			step.Inputs = append(step.Inputs, v1alpha1.Input{From: other + ".field"})
		}
	}
	g.dependsOn[step.Name] = step.DependsOn
	return step
}

func (g *generator) mode() v1alpha1.Mode {
	return pick(g.T, "mode", v1alpha1.ModeDAG, v1alpha1.ModeStepByStep)
}

func (g *generator) workflow() *engine.Workflow {
	g.dependsOn = map[string][]string{}
	var steps []v1alpha1.Step
	var earlier []string
	for range rapid.IntRange(1, 7).Draw(g.T, "steps") {
		step := v1alpha1.Step{SubStep: g.step(earlier)}
		inside := slices.Clone(earlier)
		if pick(g.T, "group", false, false, true) {
			step.Type, step.Mode, step.Retry, step.Timeout = v1alpha1.StepGroup, g.mode(), nil, ""
			if g.racy {
				step.Timeout = pick(g.T, "timeout", "", "30s")
			}
			for range rapid.IntRange(0, 3).Draw(g.T, "subSteps") {
				sub := g.step(inside)
				step.SubSteps, inside = append(step.SubSteps, sub), append(inside, sub.Name)
			}
		}
		if pick(g.T, "loop", false, false, false, true) {
			step.ForEach = &v1alpha1.ForEach{Items: &runtime.RawExtension{Raw: []byte("[1, 2]")}, Mode: g.mode()}
			if step.Type == v1alpha1.StepGroup {
				step.Outputs = nil
			}
		} else {
			earlier = inside
		}
		steps, earlier = append(steps, step), append(earlier, step.Name)
	}
	modes := v1alpha1.Modes{Steps: g.mode()}
	if modes.Steps == v1alpha1.ModeDAG {
		steps = rapid.Permutation(steps).Draw(g.T, "order")
	}
	workflow, err := engine.Compile(steps, modes)
	if err != nil {
		g.Fatal(err)
	}
	return workflow
}

// turn advances a run once, checks what that has started, and stores it unless told to crash first.
func (o *owner) turn(dependsOn map[string][]string, crash string) {
	before, known := engine.Statuses(o.stored), len(o.attemptsAt(""))
	o.advance()
	now := engine.Statuses(o.run.Progress())
	for _, attempt := range o.attemptsAt("")[known:] {
		if old := before[attempt.Name]; old.Finished() && old.ID == attempt.ID {
			o.t.Fatalf("%s ran again after it had finished", attempt.Name)
		}
		for _, name := range slices.Concat(attempt.DependsOn, dependsOn[attempt.Group]) {
			if !now[name].Finished() {
				o.t.Fatalf("%s started before %s had finished", attempt.Name, name)
			}
		}
	}
	switch crash {
	case "between the stores":
		o.storeMemory()
	case "", "after storing":
		o.store()
	}
	if crash != "" {
		o.crash()
	}
}

// end drives a run to its end, and approves whatever is suspended.
func (o *owner) end(dependsOn map[string][]string) map[string]string {
	limit := time.Now().Add(24 * time.Hour)
	for o.turn(dependsOn, ""); !o.stored.Finished; o.turn(dependsOn, "") {
		if o.stored.Suspend && !o.woken.Load() {
			edit := resume("")
			if o.stored.Terminated {
				edit = terminate
			}
			o.run.Merge(o.stored, o.edited(edit))
		} else if !o.woken.Load() && !o.sleep(limit) {
			o.t.Fatalf("the run is stuck: %s", o.summary())
		}
	}
	ends := map[string]string{"the run": string(o.stored.Phase), "variables": fmt.Sprint(o.public.Vars)}
	for name, step := range engine.Statuses(o.stored) {
		if !step.Finished() {
			o.t.Fatalf("the run has ended without %s: %s", name, o.summary())
		}
		ends[name] = string(step.Phase) + "/" + step.Reason
	}
	return ends
}

// check runs a property on a fake clock, with a fixed seed unless -rapid.seed gives one.
func check(t *testing.T, property func(*rapid.T)) {
	seeded.Check(t, func(t *rapid.T) { rapid.SyncTest(t, property) })
}

func (o *owner) turnAndMaybeCrash(t *rapid.T, dependsOn map[string][]string) {
	o.turn(dependsOn, pick(t, "crash", "", "", "before storing", "between the stores", "after storing"))
	time.Sleep(pick(t, "pause", 0, 0, time.Second, time.Minute))
}

func TestCrashesDoNotChangeHowARunEnds(t *testing.T) {
	check(t, func(t *rapid.T) {
		g := &generator{T: t}
		workflow := g.workflow()
		want := newOwner(t, workflow).end(g.dependsOn)

		o := newOwner(t, workflow)
		o.limits.Concurrency = pick(t, "concurrency", 1, 2, 0)
		for range rapid.IntRange(1, 30).Draw(t, "turns") {
			o.turnAndMaybeCrash(t, g.dependsOn)
		}
		o.equal(o.end(g.dependsOn), want)
	})
}

func TestEveryRunEndsWhateverTheUserDoes(t *testing.T) {
	check(t, func(t *rapid.T) {
		g := &generator{T: t, racy: true}
		o := newOwner(t, g.workflow())
		for range rapid.IntRange(1, 30).Draw(t, "turns") {
			o.turnAndMaybeCrash(t, g.dependsOn)
			names := slices.Sorted(maps.Keys(engine.Statuses(o.stored)))
			if len(names) == 0 || pick(t, "leave alone", true, false) {
				continue
			}
			name := pick(t, "step", names...)
			edit := map[string]userEdit{
				"suspend": suspend(""), "resume": resume(""), "suspend one": suspend(name), "resume one": resume(name), "terminate": terminate,
			}[pick(t, "edit", "suspend", "resume", "suspend one", "resume one", "terminate")]
			if o.stored.Finished {
				edit = restart(name)
			}
			edited := o.edited(edit)
			if o.run != nil {
				o.run.Merge(o.stored, edited)
			}
			o.stored = edited
		}
		o.end(g.dependsOn)
	})
}
