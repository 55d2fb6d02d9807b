package view

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/operate"
)

// Step is a step or sub-step, as it is declared and as far as it has come.
type Step struct {
	Name string `json:"name"`
	// Title is the step's meta.alias.
	Title string `json:"title,omitempty"`
	Type  string `json:"type"`
	// Group names the step around a sub-step.
	Group   string `json:"group,omitempty"`
	After   []Link `json:"after,omitempty"`
	If      string `json:"if,omitempty"`
	Timeout string `json:"timeout,omitempty"`

	Phase    string `json:"phase"`
	Tone     Tone   `json:"tone"`
	Message  string `json:"message,omitempty"`
	Attempts int    `json:"attempts,omitempty"`
	Started  int64  `json:"started,omitempty"`
	Ended    int64  `json:"ended,omitempty"`
	// Gate is set while the step waits for a resume, and must come back with the approval.
	Gate string `json:"gate,omitempty"`
	// Timed says that the gate opens by itself.
	Timed       bool `json:"timed,omitempty"`
	Restartable bool `json:"restartable,omitempty"`

	Inputs  []Variable `json:"inputs,omitempty"`
	Outputs []Variable `json:"outputs,omitempty"`
}

// Link is a step that must finish first, and why.
type Link struct {
	Step   string        `json:"step"`
	Reason engine.Reason `json:"reason"`
}

// Steps returns each step of a workflow followed by its sub-steps. run may be nil, and notes is
// the data of its context ConfigMap. Steps that only the run knows, such as a loop's items, are there too.
func Steps(outline engine.Outline, run *v1alpha1.Progress, notes map[string]string, masker Masker) []Step {
	run = cmp.Or(run, &v1alpha1.Progress{})
	tree := declaredSteps(outline, newVariables(notes, masker))
	for _, top := range run.Steps {
		group := tree.find(top.Name, nil)
		group.record(top.StepStatus, notes)
		for _, sub := range top.SubSteps {
			tree.find(sub.Name, group).record(sub, notes)
		}
	}
	steps := []Step{}
	for _, top := range tree.top {
		if len(top.subs) > 0 {
			top.Gate, top.Attempts = "", 0
		}
		steps = append(steps, top.Step)
		for _, sub := range top.subs {
			steps = append(steps, sub.Step)
		}
	}
	return steps
}

type stepNode struct {
	Step
	subs []*stepNode
	// chains is set on a loop whose recorded sub-steps run one after another.
	chains bool
}

type stepTree struct {
	top    []*stepNode
	byName map[string]*stepNode
}

func declaredSteps(outline engine.Outline, vars variables) *stepTree {
	tree := &stepTree{byName: map[string]*stepNode{}}
	// The body of a loop runs under other names, once for each item.
	inLoop := func(step engine.OutlineStep) bool { return step.Group >= 0 && outline[step.Group].ForEach != nil }
	for _, declared := range outline {
		var group *stepNode
		if declared.Group >= 0 {
			group = tree.byName[outline[declared.Group].Name]
		}
		if inLoop(declared) {
			group.chains = false // which item a sub-step belongs to is not recorded
			continue
		}
		node := tree.find(declared.Name, group)
		node.Type, node.If, node.Timeout = declared.Type, declared.If, declared.Timeout
		node.Title = cmp.Or(declared.Meta, &v1alpha1.StepMeta{}).Alias
		node.Inputs, node.Outputs = vars.of(declared.SubStep)
		node.chains = declared.ForEach != nil && declared.ForEach.Mode != v1alpha1.ModeDAG
		for _, wait := range declared.Waits {
			earlier := outline[wait.For]
			if inLoop(earlier) {
				earlier = outline[earlier.Group]
			}
			if !slices.ContainsFunc(node.After, func(link Link) bool { return link.Step == earlier.Name }) {
				node.After = append(node.After, Link{earlier.Name, wait.Reason})
			}
		}
	}
	return tree
}

// find adds the step if it is new.
func (t *stepTree) find(name string, group *stepNode) *stepNode {
	if node := t.byName[name]; node != nil {
		return node
	}
	node := &stepNode{Step: Step{Name: name, Phase: string(v1alpha1.StepPending), Tone: Idle}}
	t.byName[name] = node
	if group == nil {
		t.top = append(t.top, node)
		return node
	}
	if group.chains && len(group.subs) > 0 {
		node.After = []Link{{group.subs[len(group.subs)-1].Name, engine.ByOrder}}
	}
	node.Group, group.subs = group.Name, append(group.subs, node)
	return node
}

func (s *Step) record(status v1alpha1.StepStatus, notes map[string]string) {
	s.Type = cmp.Or(s.Type, strings.TrimPrefix(status.Type, "builtin-"))
	s.Phase, s.Tone, s.Message = cmp.Or(display.PhaseOf(status), s.Phase), toneOf(status), status.Message
	s.Attempts, s.Gate = operate.Attempts(status, notes), GateOf(status)
	s.Timed = s.Gate != "" && !engine.AwaitsResume(status.ID, notes)
	s.Restartable = status.Finished() && status.Phase != v1alpha1.StepSkipped
	if s.Attempts > 0 {
		s.Started = millis(status.FirstExecuteTime.Time)
		if status.Finished() {
			s.Ended = millis(status.LastExecuteTime.Time)
		}
	}
}

func toneOf(step v1alpha1.StepStatus) Tone {
	switch {
	case step.Phase == v1alpha1.StepSucceeded:
		return Good
	case step.Phase == v1alpha1.StepFailed && step.Finished():
		return Bad
	case step.Phase == v1alpha1.StepSuspending:
		return Waiting
	case step.Phase == v1alpha1.StepRunning, step.Phase == v1alpha1.StepFailed:
		return Busy
	default:
		return Idle
	}
}

// GateOf tells one question of a step from the next, or is empty if the step asks none.
func GateOf(step v1alpha1.StepStatus) string {
	if step.Phase != v1alpha1.StepSuspending || step.Reason != v1alpha1.ReasonSuspend {
		return ""
	}
	digest := sha256.Sum256(fmt.Append(nil, step.ID, step.LastExecuteTime.Unix(), step.Message))
	return fmt.Sprintf("%x", digest[:8])
}
