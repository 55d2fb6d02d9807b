package operate

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// Rewind drops the entries of a failed or succeeded step, given by name or alias, and of all that followed
// from it. The controller then forgets their outputs and runs them again.
func Rewind(workflow Workflow, step string) Edit {
	return func(run *v1alpha1.Progress) error {
		entries := workflow.entries(run)
		chosen := entries.named(step)
		if len(chosen) == 0 {
			_, err := FindStep(run, step)
			return err
		}
		i := slices.IndexFunc(chosen, func(e *entry) bool { return e.status.Phase == v1alpha1.StepFailed })
		if i < 0 {
			i = slices.IndexFunc(chosen, func(e *entry) bool { return e.status.Phase == v1alpha1.StepSucceeded })
		}
		if i < 0 {
			return fmt.Errorf("step %q is %s, and only a step that has failed or succeeded can be restarted", step, chosen[0].status.Phase)
		}
		entries.drop(chosen[i])

		dropped := map[string]bool{}
		for _, e := range entries {
			dropped[e.status.Name] = e.dropped
			if e.reopened {
				e.status.Phase, e.status.Reason, e.status.Message = v1alpha1.StepRunning, "", ""
			}
		}
		run.Steps = slices.DeleteFunc(run.Steps, func(top v1alpha1.TopStepStatus) bool { return dropped[top.Name] })
		for i := range run.Steps {
			top := &run.Steps[i]
			top.SubSteps = slices.DeleteFunc(top.SubSteps, func(sub v1alpha1.StepStatus) bool { return dropped[sub.Name] })
		}
		run.Terminated, run.Suspend, run.Finished, run.EndTime = false, false, false, metav1.Time{}
		return nil
	}
}

// entry is a recorded step with its declaration.
type entry struct {
	status *v1alpha1.StepStatus
	spec   v1alpha1.SubStep
	alias  string
	group  *entry
	// iteration is set inside a loop.
	iteration string
	// follows holds the siblings that the mode puts just before this one.
	follows []*entry

	// A reopened entry will have a new result; a group's is kept if it is not also dropped.
	reopened, dropped bool
}

type entries []*entry

func (w Workflow) entries(run *v1alpha1.Progress) entries {
	var all entries
	var previous *entry
	for i := range run.Steps {
		recorded := &run.Steps[i]
		step := w.declared(recorded.Name)
		top := &entry{status: &recorded.StepStatus}
		top.alias, top.spec = w.complete(step.SubStep)
		if previous != nil && w.Modes.Steps != v1alpha1.ModeDAG {
			top.follows = []*entry{previous}
		}
		if step.ForEach != nil { // a loop reads its list, and gathers the outputs of its body
			top.spec = *top.spec.DeepCopy()
			top.spec.Inputs = append(top.spec.Inputs, v1alpha1.Input{From: step.ForEach.From})
			for _, sub := range step.SubSteps {
				top.spec.Outputs = append(top.spec.Outputs, sub.Outputs...)
			}
		}
		all, previous = append(append(all, top), w.subEntries(step, top, recorded.SubSteps)...), top
	}
	return all
}

func (w Workflow) subEntries(step v1alpha1.Step, top *entry, recorded []v1alpha1.StepStatus) entries {
	inOrder := step.Mode == v1alpha1.ModeStepByStep || step.Mode == "" && w.Modes.SubSteps == v1alpha1.ModeStepByStep
	itemsInOrder := step.ForEach != nil && step.ForEach.Mode != v1alpha1.ModeDAG
	subs := make(entries, len(recorded))
	for i := range recorded {
		spec, iteration := declaredIn(step, recorded[i].Name)
		sub := &entry{status: &recorded[i], group: top, iteration: iteration}
		sub.alias, sub.spec = w.complete(spec)
		for _, earlier := range subs[:i] {
			if together := earlier.iteration == iteration; together && inOrder || !together && itemsInOrder {
				sub.follows = append(sub.follows, earlier)
			}
		}
		subs[i] = sub
	}
	return subs
}

// named returns the entry with a name, or else those with that alias.
func (all entries) named(name string) entries {
	var aliased entries
	for _, e := range all {
		if e.status.Name == name {
			return entries{e}
		}
		if e.alias == name && name != "" && e.iteration == "" {
			aliased = append(aliased, e)
		}
	}
	return aliased
}

func (all entries) drop(e *entry) {
	if e.dropped {
		return
	}
	e.dropped = true
	for _, sub := range all {
		if sub.group == e {
			all.drop(sub)
		}
	}
	all.reopen(e)
}

func (all entries) reopen(e *entry) {
	if e == nil || e.reopened {
		return
	}
	e.reopened = true
	all.reopen(e.group)
	for _, other := range all {
		if other != e && other != e.group && other.group != e && all.needs(other, e) {
			all.drop(other)
		}
	}
}

// needs reports whether e had to wait for earlier.
func (all entries) needs(e, earlier *entry) bool {
	if slices.Contains(e.follows, earlier) {
		return true
	}
	// The names that a loop's body declares mean something only within one iteration.
	visible := earlier.iteration == "" || earlier.iteration == e.iteration
	for _, name := range e.spec.DependsOn {
		if name == earlier.status.Name || visible && name == earlier.spec.Name ||
			name == earlier.alias && slices.Contains(all.named(name), earlier) {
			return true
		}
	}
	for _, output := range earlier.spec.Outputs {
		if visible && e.reads(output.Name) || earlier.iteration != "" && e.reads(earlier.iteration+"-"+output.Name) {
			return true
		}
	}
	return false
}

// reads reports whether an input names the variable, a part of it, or something that holds it.
func (e *entry) reads(variable string) bool {
	leadsInto := func(path, prefix string) bool {
		return strings.HasPrefix(path+".", prefix+".") || strings.HasPrefix(path, prefix+"[")
	}
	return slices.ContainsFunc(e.spec.Inputs, func(input v1alpha1.Input) bool {
		return leadsInto(input.From, variable) || leadsInto(variable, input.From)
	})
}
