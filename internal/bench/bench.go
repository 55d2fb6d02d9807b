// Package bench tests definitions with the cases in the files beside them. It runs the
// controller's engine, renderer and providers, with a virtual clock, a cluster in memory and a
// scripted network.
package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/providers"
)

// Options configures a Bench.
type Options struct {
	// Given holds further definitions, and Packages.
	Given []manifest.Document
	// Builtin makes a case file test the built-in definition of its name, and not the file beside it.
	Builtin bool
	// Run, if set, chooses cases by "DEFINITION/CASE".
	Run *regexp.Regexp
	// Update rewrites each `want` that is not met, or is empty, to what came out.
	Update bool
}

// Bench runs case files. It is safe for concurrent use.
type Bench struct {
	options Options
	*Shelf
	sandbox func() (*realCluster, error)
	// stopSandbox is nil until a case has asked for the sandbox.
	stopSandbox func() error
}

// Suite is what came of one case file.
type Suite struct {
	File string
	// Err is set if the file or its definition cannot be read, or the file cannot be updated.
	Err     error
	Results []Result
	Took    time.Duration
}

// Result is what came of one case.
type Result struct {
	// Name is "DEFINITION/CASE".
	Name   string
	Origin manifest.Origin
	// Failures each start with a place in the file, and may have further lines.
	Failures []string
	// Updated is set if the case's `want` was rewritten.
	Updated bool
	// Log tells of each attempt and call.
	Log []string
	// Rendered holds what a component, trait or policy rendered, unless the sandbox has it.
	Rendered []*unstructured.Unstructured
	Took     time.Duration
}

// Failed reports whether anything in the suite is wrong.
func (s Suite) Failed() bool {
	return s.Err != nil || slices.ContainsFunc(s.Results, func(r Result) bool { return len(r.Failures) > 0 })
}

// New returns a Bench, which is good until ctx ends. Close it.
func New(ctx context.Context, options Options) (*Bench, error) {
	shelf, err := NewShelf(options.Given)
	if err != nil {
		return nil, err
	}
	b := &Bench{options: options, Shelf: shelf}
	b.sandbox = sync.OnceValues(func() (cluster *realCluster, err error) {
		cluster, b.stopSandbox, err = startSandbox(ctx)
		return cluster, err
	})
	return b, nil
}

// Sandbox returns the configuration of the sandbox that cases share, and starts it if need be.
func (b *Bench) Sandbox() (*rest.Config, error) {
	cluster, err := b.sandbox()
	if err != nil {
		return nil, err
	}
	return cluster.config, nil
}

// Close stops the sandbox, if it was started. No file may be running.
func (b *Bench) Close() error {
	if b.stopSandbox == nil {
		return nil
	}
	return b.stopSandbox()
}

// RunFile runs the chosen cases of a file.
func (b *Bench) RunFile(ctx context.Context, file string) Suite {
	suite, started := Suite{File: file}, time.Now()
	suite.Err = b.run(ctx, &suite)
	suite.Took = time.Since(started)
	return suite
}

func (b *Bench) run(ctx context.Context, suite *Suite) error {
	subject, err := b.subjectOf(suite.File)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(suite.File)
	if err != nil {
		return err
	}
	cases, err := readCases(suite.File, text, subject.Type)
	if err != nil {
		return err
	}
	var rewrites []rewrite
	for _, c := range cases {
		result := Result{Name: subject.Name + "/" + c.Name, Origin: c.source.Origin()}
		if b.options.Run != nil && !b.options.Run.MatchString(result.Name) {
			continue
		}
		started := time.Now()
		t := &trial{testCase: c, bench: b, subject: subject, result: &result}
		if err := t.run(ctx); err != nil {
			result.Failures = append(result.Failures, err.Error())
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		// What came of a case that is itself at fault is not worth recording.
		if len(result.Failures) == 0 && len(t.rewrites) > 0 {
			rewrites, result.Updated = append(rewrites, t.rewrites...), true
		}
		result.Took = time.Since(started)
		suite.Results = append(suite.Results, result)
	}
	if len(rewrites) == 0 {
		return nil
	}
	return update(suite.File, text, rewrites, subject.Type)
}

// trial is one run of a case.
type trial struct {
	*testCase
	bench    *Bench
	subject  *definitions.Definition
	result   *Result
	rewrites []rewrite

	script  *script
	cluster *cluster
}

func (t *trial) run(ctx context.Context) (err error) {
	t.script = newScript(t.bench.Shelf, t.logf)
	if t.cluster, err = t.newCluster(ctx); err != nil {
		return err
	}
	if err := t.change(ctx, t.changes, t.source); err != nil {
		return err
	}
	ctx = providers.WithObserver(ctx, t.script.observe)
	var got outcome
	if t.subject.Type == v1beta1.WorkflowStepType {
		got, err = t.runStep(ctx)
	} else {
		got, err = t.render(ctx)
	}
	if err != nil {
		return err
	}
	// A call without a reply explains whatever else is wrong.
	if faults := t.script.faults; len(faults) > 0 {
		return t.source.Errorf("%s", faults[0])
	}
	got.final = true
	t.check(t.Want, t.source.Field("want"), got)
	if len(t.result.Failures) > 0 {
		return nil
	}
	return errors.Join(t.script.replies.unused("no call took this reply"), t.cluster.live.unused("no such object was read"))
}

func (t *trial) change(ctx context.Context, c changes, source manifest.Value) error {
	t.script.replies.set(c.Replies, source.Field("replies"))
	t.cluster.live.set(c.Live, source.Field("live"))
	for i, object := range c.Objects {
		if err := t.cluster.put(ctx, object); err != nil {
			return source.Field("objects").Item(i).Errorf("%v", err)
		}
	}
	return nil
}

func (t *trial) logf(format string, args ...any) {
	t.result.Log = append(t.result.Log, fmt.Sprintf(format, args...))
}

// check compares what came out with a want, which may be nil.
func (t *trial) check(wanted *want, source manifest.Value, got outcome) {
	if wanted == nil {
		return
	}
	updating := t.bench.options.Update
	expected, actual := wanted.yaml(), got.as(*wanted).yaml()
	if updating && expected == (want{}).yaml() {
		actual = got.whole().yaml()
	}
	switch {
	case expected == actual:
	case updating:
		t.rewrites = append(t.rewrites, rewrite{at: source, text: actual})
	default:
		t.result.Failures = append(t.result.Failures,
			source.Errorf("not met (-want +got)\n%s", strings.TrimSuffix(difference(expected, actual), "\n")).Error())
	}
}
