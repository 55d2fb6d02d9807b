package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	kjson "sigs.k8s.io/json"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

const (
	// eachVariable is what inputs call the current item.
	eachVariable = "each"
	// noteItems pins a loop's list, so that a restart within the loop sees the same items.
	noteItems = "for-each-items"
	// noteSecretItems is set if that list derives from a Secret.
	noteSecretItems = "for-each-secret"
	maxKeyPaths     = 8
)

var validLabel = regexp.MustCompile(`^[A-Za-z0-9]([-\w]{0,61}[A-Za-z0-9])?$`)

func outputsOfBody(loop v1alpha1.Step) []v1alpha1.Output {
	var outputs []v1alpha1.Output
	for _, step := range bodyOf(loop) {
		outputs = append(outputs, step.Outputs...)
	}
	return outputs
}

func (i *Item) lookup(path string) (Value, bool) {
	each := map[string]any{"item": i.Value.JSON, "index": int64(i.Index), "key": i.Key}
	found, ok := lookup(map[string]any{eachVariable: each}, path)
	return Value{JSON: found, Secret: i.Value.Secret}, ok
}

// unroll gives a loop an iteration for each item.
func (r *Run) unroll(n *node) error {
	items, err := r.items(n)
	if err != nil {
		return err
	}
	names := map[string]bool{}
	for _, item := range items {
		iteration := &node{isGroup: true, each: item}
		n.adopt(iteration, n.loop.ForEach.Mode != v1alpha1.ModeDAG)
		for _, declared := range bodyOf(*n.loop) {
			step := instantiate(*n.loop, declared, item.Key)
			if _, taken := r.byName[step.Name]; taken || names[step.Name] {
				n.children = nil
				return fmt.Errorf("forEach: item %d would make a second step named %q", item.Index, step.Name)
			}
			names[step.Name] = true
			iteration.adopt(&node{spec: step, each: item}, r.workflow.subStepsInOrder(*n.loop))
		}
	}
	if total := len(r.byName) + len(names); total > MaxSteps {
		n.children = nil
		return fmt.Errorf("forEach: the run would have %d steps; the limit is %d", total, MaxSteps)
	}
	return cmp.Or(r.link(n)...)
}

// startLoop unrolls a loop, and drops what an earlier execution of it has left behind.
func (r *Run) startLoop(loop *node) {
	if err := r.unroll(loop); err != nil {
		r.finish(loop, v1alpha1.StepFailed, v1alpha1.ReasonProcessParameter, err.Error())
	}
	r.forgetUnfinishedOutputs(loop)
}

// rollUp undoes unroll.
func (r *Run) rollUp(loop *node) {
	for n := range loop.descendants() {
		delete(r.byName, n.spec.Name)
		for _, output := range n.spec.Outputs {
			delete(r.producers, topKey(output.Name))
		}
	}
	loop.children = nil
}

func (r *Run) items(n *node) ([]*Item, error) {
	list, err := r.pinnedList(n)
	if err != nil {
		return nil, err
	}
	values, isList := list.JSON.([]any)
	if !isList {
		return nil, fmt.Errorf("forEach.from: %q is not a list", n.loop.ForEach.From)
	}
	if len(values) > r.options.MaxItems {
		return nil, fmt.Errorf("forEach: %d items; the limit is %d", len(values), r.options.MaxItems)
	}
	items := make([]*Item, len(values))
	for i, value := range values {
		label, err := labelOf(value, i, n.loop.ForEach.Key)
		if err != nil {
			return nil, fmt.Errorf("forEach.key: item %d: %w", i, err)
		}
		items[i] = &Item{Value: Value{JSON: value, Secret: list.Secret}, Index: i, Key: label}
	}
	return items, nil
}

func (r *Run) pinnedList(n *node) (list Value, err error) {
	if pinned := r.memory.Note(n.note(noteItems)); pinned != "" {
		list.Secret = r.memory.Note(n.note(noteSecretItems)) != ""
		err = kjson.UnmarshalCaseSensitivePreserveInts([]byte(pinned), &list.JSON)
		return list, err
	}
	if loop := n.loop.ForEach; loop.Items != nil {
		err = kjson.UnmarshalCaseSensitivePreserveInts(loop.Items.Raw, &list.JSON)
		return list, err
	}
	list, _ = r.memory.Var(n.loop.ForEach.From)
	text, err := json.Marshal(list.JSON)
	r.memory.SetNote(n.note(noteItems), string(text), list.Secret)
	if list.Secret {
		r.memory.SetNote(n.note(noteSecretItems), "true", false)
	}
	return list, err
}

func labelOf(item any, index int, paths []string) (string, error) {
	if len(paths) == 0 {
		return strconv.Itoa(index), nil
	}
	parts := make([]string, len(paths))
	for i, path := range paths {
		switch value, _ := lookup(item, path); value := value.(type) {
		case string:
			parts[i] = value
		case int64:
			parts[i] = strconv.FormatInt(value, 10)
		default:
			return "", fmt.Errorf("%q is not a string or an integer", path)
		}
	}
	label := strings.Join(parts, "-")
	if !validLabel.MatchString(label) {
		return "", errors.New("a label is at most 63 letters, digits, '-' and '_', and starts and ends with a letter or digit")
	}
	return label, nil
}

// instantiate renames a step of a loop's body, and what it shares with its siblings, for one item.
func instantiate(loop v1alpha1.Step, step v1alpha1.SubStep, label string) v1alpha1.SubStep {
	prefix := loop.Name + "-" + label
	step = *step.DeepCopy()
	for i := range step.Outputs {
		step.Outputs[i].Name = prefix + "-" + step.Outputs[i].Name
	}
	if loop.Type != v1alpha1.StepGroup { // these three belong to the loop
		step.Name, step.If, step.Timeout, step.DependsOn = prefix, "", "", nil
		return step
	}
	step.Name = prefix + "-" + step.Name
	for i, name := range step.DependsOn {
		if slices.ContainsFunc(loop.SubSteps, func(sibling v1alpha1.SubStep) bool { return sibling.Name == name }) {
			step.DependsOn[i] = prefix + "-" + name
		}
	}
	return step
}

// variableFor returns where an iteration keeps an output of the loop's body, or else from itself.
func (n *node) variableFor(from string) string {
	if n.each == nil {
		return from
	}
	loop := n.group()
	if slices.ContainsFunc(loop.spec.Outputs, func(output v1alpha1.Output) bool { return within(from, output.Name) }) {
		return loop.spec.Name + "-" + n.each.Key + "-" + from
	}
	return from
}

// gather lists each output of a loop's body in item order, with null for gaps.
func (r *Run) gather(loop *node) map[string]Value {
	outputs := map[string]Value{}
	for _, output := range loop.spec.Outputs {
		list, secret := make([]any, len(loop.children)), false
		for i, iteration := range loop.children {
			value, _ := r.memory.Var(iteration.variableFor(output.Name))
			list[i], secret = value.JSON, secret || value.Secret
		}
		outputs[output.Name] = Value{JSON: list, Secret: secret}
	}
	return outputs
}
