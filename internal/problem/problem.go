// Package problem is what Lateen says of a fault in an Application or a WorkflowRun. The status,
// admission and the CLI all print the same Problem, so they agree in their words.
package problem

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/definitions"
)

// Severity says what follows from a problem.
type Severity int

const (
	// Refusal stops the controller before it writes anything.
	Refusal Severity = iota
	// Mistake is something that the controller lets pass, as KubeVela does, and lint does not.
	Mistake
	// Warning may be meant.
	Warning
	// Unchecked is no fault, but a part that could not be examined.
	Unchecked
)

// Kind is a sort of Subject.
type Kind string

// The kinds.
const (
	Component Kind = "component"
	Trait     Kind = "trait"
	Policy    Kind = "policy"
	Step      Kind = "step"
)

// Subject is a part of an Application, as its author knows it. A trait's Name is its type.
type Subject struct {
	Kind Kind
	Name string
}

func (s Subject) String() string { return fmt.Sprintf("%s %q", s.Kind, s.Name) }

// Document names a Workflow or Policy object. The zero value is the Application or WorkflowRun itself.
type Document struct{ Kind, Namespace, Name string }

// Place is where something is written, or should be.
type Place struct {
	Document Document
	// Path is as in spec.components[0].properties.image.
	Path string
}

// Below returns the place of a field, or of a path, within p.
func (p Place) Below(field string) Place {
	if p.Path != "" && field != "" && field[0] != '[' {
		p.Path += "."
	}
	p.Path += field
	return p
}

// Item returns the place of one item of a list within p.
func (p Place) Item(list string, index int) Place { return p.Below(fmt.Sprintf("%s[%d]", list, index)) }

// Problem is one fault.
type Problem struct {
	Severity Severity
	Site
	// Message follows the subjects in Error.
	Message string
	// Expected and Given repeat those parts of a Message about a value that does not fit.
	Expected, Given string
	// Step is the step that the problem fails, or "".
	Step string
	// Cause may be nil.
	Cause error
}

// Error reads `component "web": trait "scaler": parameter replicas: expected int, got "many"`.
func (p *Problem) Error() string { return p.prefix() + p.Message }

func (p *Problem) Unwrap() error { return p.Cause }

// Rated sets the severity, and returns p.
func (p *Problem) Rated(severity Severity) *Problem {
	p.Severity = severity
	return p
}

// maxCandidates bounds the names that Suggest compares, or a file in which every name is wrong
// would take quadratic time.
const maxCandidates = 200

// Suggest adds the known name that was probably meant, if there is one, and returns p.
func (p *Problem) Suggest(name string, known iter.Seq[string]) *Problem {
	var candidates []string
	for candidate := range known {
		if candidates = append(candidates, candidate); len(candidates) > maxCandidates {
			return p
		}
	}
	p.Message += definitions.Suggestion(name, candidates)
	return p
}

// List holds problems in the order in which they were found.
type List []*Problem

// Of returns those of the given severities.
func (l List) Of(severities ...Severity) List {
	return slices.DeleteFunc(slices.Clone(l), func(p *Problem) bool { return !slices.Contains(severities, p.Severity) })
}

// Err returns the first refusal, or nil.
func (l List) Err() error {
	if refusals := l.Of(Refusal); len(refusals) > 0 {
		return refusals[0]
	}
	return nil
}

// Strings words each problem.
func (l List) Strings() (texts []string) {
	for _, p := range l {
		texts = append(texts, p.Error())
	}
	return texts
}

// Distinct leaves out what repeats an earlier problem, as when a component goes to several places.
func (l List) Distinct() List {
	type identity struct {
		Place
		message string
	}
	seen := map[identity]bool{}
	return slices.DeleteFunc(slices.Clone(l), func(p *Problem) bool {
		id := identity{p.Place, p.Message}
		repeats := seen[id]
		seen[id] = true
		return repeats
	})
}

func (s Site) prefix() string {
	var text strings.Builder
	for _, subject := range s.Subjects {
		text.WriteString(subject.String() + ": ")
	}
	return text.String()
}
