package bench

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/calltrace"
)

// wildcard stands for any text in a message, an error, a warning, or the key of a reply or patch.
const wildcard = "..."

// outcome is what came of a case, or of one attempt.
type outcome struct {
	// final is false for an attempt's.
	final bool
	// refusal is why the definition did not render, or the step was not run.
	refusal                string
	phase, reason, message string
	elapsed                time.Duration
	outputs                tree
	health                 *v1beta1.ComponentStatus
	warnings               []string
	calls                  []calltrace.Record
	objects                map[string]found
}

type found struct {
	fields tree
	// mustBeNamed is set for what a case that lists objects may not leave out.
	mustBeNamed bool
}

// as answers the questions that a want asks, so that the two are equal if it is met. A refusal, a
// warning and a step that does not succeed need no asking.
func (o outcome) as(wanted want) want {
	got := want{Error: like(wanted.Error, o.refusal)}
	if o.refusal != "" {
		return got
	}
	unasked := o.final && o.phase != "" && o.phase != cmp.Or(wanted.Phase, string(v1alpha1.StepSucceeded))
	if wanted.Phase != "" || unasked {
		got.Phase = o.phase
	}
	if wanted.Reason != "" {
		got.Reason = o.reason
	}
	if wanted.Healthy != nil && o.health != nil {
		got.Healthy = &o.health.Healthy
	}
	if wanted.Message != nil {
		got.Message = new(like(*wanted.Message, o.message))
	} else if unasked && o.message != "" {
		got.Message = &o.message
	}
	if elapsed, err := time.ParseDuration(wanted.Elapsed); err == nil {
		if got.Elapsed = wanted.Elapsed; elapsed != o.elapsed {
			got.Elapsed = o.elapsed.String()
		}
	}
	if o.final || wanted.Warnings != nil {
		for i, warning := range o.warnings {
			if i < len(wanted.Warnings) {
				warning = like(wanted.Warnings[i], warning)
			}
			got.Warnings = append(got.Warnings, warning)
		}
	}
	got.Details, got.Outputs = valuesAt(wanted.Details, o.details()), valuesAt(wanted.Outputs, o.outputs)
	got.Calls, got.Objects = o.callsAs(wanted.Calls), o.objectsAs(wanted.Objects)
	return got
}

func (o outcome) details() tree {
	details := tree{}
	if o.health != nil {
		for _, trait := range o.health.Traits {
			for name, value := range trait.Details {
				details[trait.Type+"."+name] = value
			}
		}
		for name, value := range o.health.Details {
			details[name] = value
		}
	}
	return details
}

func (o outcome) callsAs(wanted []wantedCall) []wantedCall {
	if wanted == nil {
		return nil
	}
	calls := make([]wantedCall, len(o.calls))
	for i, call := range o.calls {
		calls[i].path = call.Path
		if next := slices.IndexFunc(wanted, func(w wantedCall) bool { return w.path == call.Path }); next >= 0 {
			calls[i].args, wanted = valuesAt(wanted[next].args, call.Args), wanted[next+1:]
		}
	}
	return calls
}

func (o outcome) objectsAs(wanted map[string]tree) map[string]tree {
	if wanted == nil {
		return nil
	}
	objects := map[string]tree{}
	for key := range wanted {
		objects[key] = nil
	}
	for key, object := range o.objects {
		if paths, named := wanted[key]; named || object.mustBeNamed {
			objects[key] = tree{}
			maps.Copy(objects[key], valuesAt(paths, object.fields))
		}
	}
	return objects
}

// whole returns a want that asks about everything that is the same on each run.
func (o outcome) whole() want {
	all := want{Phase: o.phase, Reason: o.reason}
	if o.message != "" {
		all.Message = &o.message
	}
	if o.health != nil {
		all.Healthy = &o.health.Healthy
	}
	if len(o.outputs) > 0 {
		all.Outputs = o.outputs
	}
	for _, call := range o.calls {
		all.Calls = append(all.Calls, wantedCall{path: call.Path})
	}
	for key, object := range o.objects {
		if !object.mustBeNamed && o.phase != "" {
			continue // The case gave it to the step.
		}
		if all.Objects == nil {
			all.Objects = map[string]tree{}
		}
		all.Objects[key] = maps.Clone(object.fields)
		for _, field := range []string{"apiVersion", "kind", "metadata", "status"} {
			delete(all.Objects[key], field)
		}
	}
	return o.as(all)
}

// like returns the pattern if the text matches it, and otherwise the text.
func like(pattern, text string) string {
	if text != "" && matches(pattern, text) {
		return pattern
	}
	return text
}

func matches(pattern, text string) bool {
	expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), regexp.QuoteMeta(wildcard), ".*")
	matched, _ := regexp.MatchString(`(?s)\A`+expression+`\z`, text) // It is quoted, so it compiles.
	return matched
}

// valuesAt returns what a tree holds at the paths that are the keys of wanted.
func valuesAt(wanted tree, in any) tree {
	if wanted == nil {
		return nil
	}
	values := tree{}
	for path := range wanted {
		values[path] = at(in, path)
	}
	return values
}

// at returns the value at a path such as spec.ports.0.name, or nil. A key may have dots of its
// own, and a path may lead on into a text that holds JSON.
func at(in any, path string) any {
	switch in := in.(type) {
	case string:
		var decoded any
		if kjson.Unmarshal([]byte(in), &decoded) == nil {
			return at(decoded, path)
		}
	case []any:
		first, rest, more := strings.Cut(path, ".")
		if i, err := strconv.Atoi(first); err == nil && 0 <= i && i < len(in) {
			if !more {
				return in[i]
			}
			return at(in[i], rest)
		}
	case map[string]any:
		if value, ok := in[path]; ok {
			return value
		}
		for end := strings.LastIndex(path, "."); end > 0; end = strings.LastIndex(path[:end], ".") {
			if value, ok := in[path[:end]]; ok {
				return at(value, path[end+1:])
			}
		}
	}
	return nil
}
