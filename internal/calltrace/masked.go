package calltrace

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/lateen-dev/lateen/internal/secrets"
	"github.com/lateen-dev/lateen/providers"
)

// credentialName matches the fields and headers that are secret wherever their value came from.
var credentialName = regexp.MustCompile(`(?i)(authorization|cookie|password|token|api-?key)$`)

type stepKey struct{}

// Observer reports each call once it has returned, with its secrets masked.
func Observer(report func(Record)) providers.Observer {
	return func(ctx context.Context, call providers.Call, invoke providers.Invoker) (any, error) {
		// A component's calls have no step, but may see the secrets of the one that renders it.
		step, _ := ctx.Value(stepKey{}).(providers.Step)
		if call.Step != nil {
			step, ctx = call.Step, context.WithValue(ctx, stepKey{}, call.Step)
		}
		record, result, err := Invoke(ctx, call, invoke)
		mask := masking{step: step}
		if step != nil {
			record.Owner, record.Step = step.Owner(), step.Name()
		}
		mask.learn(record.Args)
		mask.learn(record.Result)
		record.Args, record.Result, record.Message = mask.tree(record.Args), mask.tree(record.Result), mask.text(record.Message)
		report(record)
		return result, err
	}
}

// masking hides what a step knows to be secret, and what one call shows to be.
type masking struct {
	step providers.Step
	own  secrets.Masker
}

func (m *masking) learn(tree any) {
	switch tree := tree.(type) {
	case []any:
		for _, item := range tree {
			m.learn(item)
		}
	case map[string]any:
		values, _ := secrets.Of(tree)
		m.own.Add(values...)
		for name, field := range tree {
			if credentialName.MatchString(name) {
				m.own.Add(secrets.Texts(field)...)
			}
			m.learn(field)
		}
	}
}

func (m *masking) text(text string) string {
	if m.step != nil {
		text = m.step.Mask(text)
	}
	return m.own.MaskValue(text)
}

// tree returns a masked copy.
func (m *masking) tree(tree any) any {
	switch tree := tree.(type) {
	case string:
		return m.text(tree)
	case []any:
		items := make([]any, len(tree))
		for i, item := range tree {
			items[i] = m.tree(item)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(tree))
		for name, field := range tree {
			if name != "managedFields" { // They would be most of every live object.
				fields[m.text(name)] = m.tree(field)
			}
		}
		return fields
	default:
		return tree
	}
}

// Lines describes the call's arguments and what came of it, a line each.
func (r Record) Lines() (lines []string) {
	if r.Args != nil {
		lines = append(lines, "args   "+compact(r.Args))
	}
	switch {
	case r.Outcome != "":
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%-6s %s", r.Outcome, r.Message)))
	case r.Replayed:
		lines = append(lines, "stored "+compact(r.Result))
	case r.Result != nil:
		lines = append(lines, "result "+compact(r.Result))
	}
	return lines
}

func compact(tree any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(tree) // A tree always encodes.
	return strings.TrimSuffix(text.String(), "\n")
}
