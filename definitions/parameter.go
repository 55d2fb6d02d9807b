package definitions

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	cueerrors "cuelang.org/go/cue/errors"

	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// ErrMissingParameter marks a [*ParameterError] about a value that was not given.
var ErrMissingParameter = errors.New("missing parameter")

// ParameterError says what is wrong with one parameter.
type ParameterError struct {
	// Path is where below `parameter`, such as `ports[0].port`. It is empty for the whole.
	Path    string
	Cause   string
	Missing bool
	// Expected and Given repeat those parts of Cause, if it has them.
	Expected, Given string
}

func (e *ParameterError) Error() string {
	return strings.TrimSpace("parameter "+e.Path) + ": " + e.Cause
}

// Is reports whether target is [ErrMissingParameter] and e is of that sort.
func (e *ParameterError) Is(target error) bool { return e.Missing && target == ErrMissingParameter }

// CheckParameter returns a [*ParameterError] for a wrong parameter or, failing that, for a missing
// one that the template refers to. filled is the result of Fill with parameter.
//
// A missing value does no harm until it is used, so callers report [ErrMissingParameter] only once
// a result that they need has turned out to be incomplete.
func (t *Template) CheckParameter(filled cue.Value, parameter map[string]any) error {
	value := filled.LookupPath(cue.MakePath(cue.Str(parameterField)))
	if err := value.Validate(); err != nil {
		if stray := t.stray(err); stray != nil {
			return stray
		}
		return t.wrong(cuevalue.Cause(err), parameter)
	}
	var mayBeRead error
	for _, cause := range cueerrors.Errors(value.Validate(cue.Concrete(true))) {
		path := belowParameter(cause)
		if _, given := lookup(parameter, path); given {
			continue
		}
		if name := unquoted(path[0]); t.parameter.names([]string{name}) {
			return t.missing(path)
		} else if mayBeRead == nil && t.ReadsParameter(name) {
			mayBeRead = t.missing(path)
		}
	}
	return mayBeRead
}

func (t *Template) missing(path []string) error {
	cause := "a value is required"
	if expected := t.schemaAt(path).describe(); expected != "" {
		cause += " (" + expected + ")"
	}
	return &ParameterError{Path: cuevalue.JoinPath(path), Cause: cause, Missing: true}
}

// stray reports a property that a closed schema refuses and that none of its alternatives has.
func (t *Template) stray(err error) error {
	for _, cause := range cueerrors.Errors(err) {
		if path := belowParameter(cause); len(path) > 0 && cuevalue.IsNotAllowed(cause) {
			name, known := unquoted(path[len(path)-1]), t.schemaAt(path[:len(path)-1]).names()
			if len(known) > 0 && !slices.Contains(known, name) {
				return &ParameterError{Path: cuevalue.JoinPath(path), Cause: "not allowed here" + Suggestion(name, known)}
			}
		}
	}
	return nil
}

func (t *Template) wrong(cause cueerrors.Error, parameter map[string]any) error {
	path := belowParameter(cause)
	if path == nil {
		return cuevalue.Explain(cause)
	}
	message := cuevalue.Message(cause)
	given, ok := lookup(parameter, path)
	if items, isList := given.([]any); isList {
		// Inside a disjunction, CUE blames a list for a scalar in it.
		blamed := func(item any) bool { return strings.HasPrefix(message, "conflicting values "+shown(item)+" and ") }
		if i := slices.IndexFunc(items, blamed); i >= 0 {
			path, given = append(slices.Clip(path), strconv.Itoa(i)), items[i]
		}
	}
	err := &ParameterError{Path: cuevalue.JoinPath(path), Cause: message}
	expected := t.schemaAt(path).describe()
	if ok && expected != "" && !slices.Contains(strings.Split(expected, " or "), shown(given)) && isMismatch(message) {
		err.Expected, err.Given = expected, shown(given)
		err.Cause = fmt.Sprintf("expected %s, got %s", err.Expected, err.Given)
	}
	return err
}

// isMismatch tells CUE's own words for a value that does not fit from an author's call of error.
func isMismatch(message string) bool {
	return strings.HasPrefix(message, "conflicting values") || strings.HasPrefix(message, "invalid value")
}

// UnknownProperties returns a warning for each property that the template neither declares nor
// reads. Such properties are no error, but are usually slips.
func (t *Template) UnknownProperties(parameter map[string]any) []string {
	var warnings []string
	var visit func(s schema, value any, path []string)
	visit = func(s schema, value any, path []string) {
		switch v := value.(type) {
		case []any:
			element := s.element()
			for i, item := range v {
				visit(element, item, append(path, strconv.Itoa(i)))
			}
		case map[string]any:
			names := s.names()
			for _, key := range slices.Sorted(maps.Keys(v)) {
				below := append(path, key) //nolint:gocritic // Each use ends before the next append.
				if len(names) > 0 && !slices.Contains(names, key) && !t.parameter.names(below) {
					warnings = append(warnings, "unknown property "+cuevalue.JoinPath(below)+Suggestion(key, names))
				} else if isContainer(v[key]) && len(s) > 0 {
					visit(s.field(key), v[key], below)
				}
			}
		}
	}
	visit(t.schema, parameter, nil)
	return warnings
}

// names reports whether the template spells out path.
func (r *reads) names(path []string) bool {
	for _, name := range path {
		if r = r.fields[name]; r == nil {
			return false
		}
	}
	return true
}

func isContainer(value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		return true
	}
	return false
}

func (t *Template) schemaAt(path []string) schema {
	s := t.schema
	for _, selector := range path {
		if _, err := strconv.Atoi(selector); err == nil {
			s = s.element()
		} else {
			s = s.field(unquoted(selector))
		}
	}
	return s
}

// belowParameter returns the path of err without its first step, or nil if it lies elsewhere.
func belowParameter(err cueerrors.Error) []string {
	if path := err.Path(); len(path) > 0 && path[0] == parameterField {
		return path[1:]
	}
	return nil
}

func lookup(tree any, path []string) (value any, found bool) {
	for _, selector := range path {
		switch node := tree.(type) {
		case map[string]any:
			if tree, found = node[unquoted(selector)]; !found {
				return nil, false
			}
		case []any:
			i, err := strconv.Atoi(selector)
			if err != nil || i >= len(node) {
				return nil, false
			}
			tree = node[i]
		default:
			return nil, false
		}
	}
	return tree, true
}

func unquoted(selector string) string {
	if name, err := strconv.Unquote(selector); err == nil {
		return name
	}
	return selector
}

// shown words a value that was given. Containers are not spelled out: they may be large or secret.
func shown(value any) string {
	switch value.(type) {
	case map[string]any:
		return "an object"
	case []any:
		return "a list"
	}
	return source(cuevalue.Expr(value))
}
