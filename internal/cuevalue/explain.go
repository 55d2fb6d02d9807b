package cuevalue

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	cueerrors "cuelang.org/go/cue/errors"
)

// Error is the one cause worth telling among those that CUE reports.
type Error struct {
	// Path is where the cause lies, such as `spec.containers[0].image`; it may be empty.
	Path  string
	Cause string
	// Incomplete is set when more input could make the error go away.
	Incomplete bool
}

func (e *Error) Error() string {
	if e.Path == "" {
		return e.Cause
	}
	return e.Path + ": " + e.Cause
}

// Is reports whether target is [ErrIncomplete] and e is of that sort.
func (e *Error) Is(target error) bool { return e.Incomplete && target == ErrIncomplete }

// Explain turns an error from CUE into an [*Error] of one line. Other errors pass unchanged.
func Explain(err error) error {
	cause := Cause(err)
	if cause == nil {
		return err
	}
	return &Error{Path: JoinPath(cause.Path()), Cause: Message(cause), Incomplete: cue.IsIncomplete(cause)}
}

// Cause picks the most telling of CUE's errors in err, or nil if there is none. When every branch
// of a disjunction fails, that is the branch that got furthest.
func Cause(err error) cueerrors.Error {
	var fromCUE cueerrors.Error
	if !errors.As(err, &fromCUE) {
		return nil
	}
	var best cueerrors.Error
	for _, candidate := range cueerrors.Errors(fromCUE) {
		if best == nil || tellsMore(candidate, best) {
			best = candidate
		}
	}
	return best
}

func tellsMore(candidate, best cueerrors.Error) bool {
	switch {
	case isSummary(candidate) != isSummary(best):
		return isSummary(best)
	case cue.IsIncomplete(candidate) != cue.IsIncomplete(best):
		return cue.IsIncomplete(best)
	case IsNotAllowed(candidate) != IsNotAllowed(best):
		// A closed branch that was never meant refuses every field.
		return IsNotAllowed(best)
	}
	path, bestPath := JoinPath(candidate.Path()), JoinPath(best.Path())
	if path == bestPath {
		// A clash with a type says more than a clash with the default beside it.
		return namesType(candidate) && !namesType(best)
	}
	return strings.HasPrefix(path, bestPath+".") || strings.HasPrefix(path, bestPath+"[")
}

func isSummary(err cueerrors.Error) bool {
	format, _ := err.Msg()
	return strings.Contains(format, "empty disjunction")
}

// IsNotAllowed reports whether err is about a field that a closed struct does not have.
func IsNotAllowed(err cueerrors.Error) bool {
	format, _ := err.Msg()
	return strings.Contains(format, "field not allowed")
}

func namesType(err cueerrors.Error) bool {
	_, args := err.Msg()
	for _, arg := range args[:min(len(args), 2)] {
		switch fmt.Sprint(arg) {
		case "int", "float", "number", "string", "bool", "bytes":
			return true
		}
	}
	return false
}

// Message returns what err says, on one line and without its path.
func Message(err cueerrors.Error) string {
	const longest = 400
	var parts []string
	for next := error(err); next != nil; next = errors.Unwrap(next) {
		inner := Cause(next)
		if inner == nil {
			parts = append(parts, next.Error())
			break
		}
		if format, args := inner.Msg(); format != "" && !isSummary(inner) {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
		next = inner
	}
	if len(parts) == 0 {
		return "no alternative fits"
	}
	return shorten(strings.Join(parts, ": "), longest)
}

// JoinPath spells the path of a CUE error as users write paths: `ports[0].name`.
func JoinPath(selectors []string) string {
	var path strings.Builder
	for _, selector := range selectors {
		if _, err := strconv.Atoi(selector); err == nil {
			path.WriteString("[" + selector + "]")
			continue
		}
		if path.Len() > 0 {
			path.WriteByte('.')
		}
		path.WriteString(selector)
	}
	return path.String()
}

// Brief prints a value or an expression on one short line, for a message.
func Brief(value any) string {
	const longest = 120
	return shorten(fmt.Sprint(value), longest)
}

func shorten(text string, longest int) string {
	if strings.Contains(text, "\n") {
		text = strings.Join(strings.Fields(text), " ")
	}
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}
