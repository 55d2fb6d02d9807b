// Package lint finds every problem in a set of files, and says at which line and column each is.
// Check needs nothing but the files. DryRun then has an API server judge the objects.
package lint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/preview"
	"github.com/lateen-dev/lateen/internal/problem"
)

// Level is how much a finding matters.
type Level string

// Only an Error fails the files.
const (
	Error     Level = "error"
	Warning   Level = "warning"
	Unchecked Level = "unchecked"
)

func levelOf(severity problem.Severity) Level {
	switch severity {
	case problem.Warning:
		return Warning
	case problem.Unchecked:
		return Unchecked
	default:
		return Error
	}
}

// Finding is a problem at its place in a file.
type Finding struct {
	manifest.Position
	Level   Level
	Message string
}

func (f Finding) String() string { return fmt.Sprintf("%s: %s: %s", f.Position, f.Level, f.Message) }

// Result is what has been found so far.
type Result struct {
	findings []Finding
	// candidates are the objects for DryRun.
	candidates []candidate
}

// Findings returns each finding once, in the order of the files' lines.
func (r *Result) Findings() []Finding {
	seen := map[Finding]bool{}
	findings := slices.DeleteFunc(slices.Clone(r.findings), func(f Finding) bool {
		repeats := seen[f]
		seen[f] = true
		return repeats
	})
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return findings
}

func (r *Result) add(position manifest.Position, level Level, message string) {
	r.findings = append(r.findings, Finding{position, level, message})
}

// Check examines what [manifest.ReadAll] has returned. What has no namespace gets the given one.
func Check(ctx context.Context, documents []manifest.Document, faults []*manifest.Fault, namespace string) (*Result, error) {
	r, unreadable := &Result{}, map[manifest.Position]bool{}
	for _, fault := range faults {
		r.add(fault.Position, Error, fault.Message)
		unreadable[fault.Position] = true
	}
	previewer, err := preview.New()
	if err != nil {
		return nil, err
	}
	set := manifest.Set{}
	for _, batch := range deploy.Batches(documents, namespace) {
		support := slices.DeleteFunc(slices.Clone(batch.Support), r.rejects)
		set.Add(support...)
		if err := previewer.Add(manifest.Objects(support)...); err != nil {
			return nil, err
		}
		for _, document := range support {
			r.compile(previewer.Tools.Compiler, document)
		}
		r.review(ctx, previewer, set, batch)
	}
	// A field that was left out for its type is not also missing.
	r.findings = append(r.findings[:len(faults)], slices.DeleteFunc(r.findings[len(faults):], func(f Finding) bool { return unreadable[f.Position] })...)
	return r, ctx.Err()
}

// rejects reports a definition or Package that nothing can use.
func (r *Result) rejects(document manifest.Document) bool {
	err := preview.Admit(document.Object)
	if err != nil {
		r.add(document.Locate("spec"), Error, err.Error())
	}
	return err != nil
}

// compile checks a definition's template and status snippets, whether or not anything uses it.
func (r *Result) compile(compiler *definitions.Compiler, document manifest.Document) {
	definition := document.AsDefinition()
	if definition == nil {
		return
	}
	report := func(field, part string, err error) {
		if fault, ok := errors.AsType[*definitions.SourceError](err); ok {
			position := document.LocateLine(field, fault.Line)
			if fault.File != "" {
				position.Line = fault.Line
			}
			r.add(position, Error, fmt.Sprintf("definition %q: %s%s", definition.Name, part, fault.Cause))
		}
	}
	_, err := compiler.CompileDefinition(definition)
	report("spec.schematic.cue.template", "", err)
	for _, snippet := range []struct{ name, source string }{
		{"healthPolicy", definition.Status.HealthPolicy}, {"customStatus", definition.Status.CustomStatus}, {"details", definition.Status.Details},
	} {
		_, err := compiler.Compile(snippet.source)
		report("spec.status."+snippet.name, snippet.name+": ", err)
	}
}

func (r *Result) review(ctx context.Context, previewer *preview.Preview, set manifest.Set, batch deploy.Batch) {
	reviews := make([]*preflight.Review, len(batch.Owners))
	inParallel(len(reviews), runtime.GOMAXPROCS(0), func(i int) { reviews[i] = previewer.Review(ctx, batch.Owners[i].Object) })
	run := map[problem.Document]bool{}
	for i, review := range reviews {
		r.take(set, batch.Owners[i], review)
		for _, step := range review.Declared {
			run[step.Document] = true
		}
	}
	for _, document := range batch.Support {
		workflow, isWorkflow := document.Object.(*v1alpha1.Workflow)
		if isWorkflow && !run[problem.Document{Kind: "Workflow", Namespace: workflow.Namespace, Name: workflow.Name}] {
			r.take(set, document, previewer.Workflow(ctx, workflow))
		} else if document.Definition == nil {
			r.candidates = append(r.candidates, asWritten(document))
		}
	}
}

func (r *Result) take(set manifest.Set, owner manifest.Document, review *preflight.Review) {
	locate := func(place problem.Place) manifest.Position { return set.Locate(owner, place) }
	for _, found := range review.Problems {
		if _, inDefinition := errors.AsType[*definitions.SourceError](found); !inDefinition { // compile has the line
			r.add(locate(found.Place), levelOf(found.Severity), found.Error())
		}
	}
	r.candidates = append(append(r.candidates, asWritten(owner)), candidatesOf(review, locate, owner.Object.GetNamespace())...)
}

func inParallel(n, limit int, work func(i int)) {
	var group errgroup.Group
	group.SetLimit(limit)
	for i := range n {
		group.Go(func() error {
			work(i)
			return nil
		})
	}
	_ = group.Wait() // none fails
}
