package rollout

import (
	"cmp"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/internal/clusters"
)

// What no watch reports is looked at again after a quarter of the time waited so far, within these bounds.
const (
	minPoll  = 25 * time.Millisecond
	backstop = 5 * time.Second
)

// write is one change to the cluster: to create an object, to apply a side's manifest of it, or to
// patch or delete it as it was seen.
type write struct {
	ref    clusters.Ref
	create *unstructured.Unstructured
	apply  *side
	live   *clusters.Object
	patch  tree
	// mark names what a patch puts in place, if nobody else may undo that.
	mark string
	// resizes is set if the patch must not reach an autoscaler's target.
	resizes bool
}

// planner makes one decision. It changes its record, which must be stored before any of its writes is made.
//
// Its methods that return a bool say whether something is already so. If it is not, they have
// added the next write towards it, or said what they wait for.
type planner struct {
	*Record
	orders
	cargo *cargo
	world *world
	now   time.Time
	// watchedSince is when this process took the release up. A deadline counts no earlier time.
	watchedSince time.Time

	writes  []write
	waiting string
	wakeAt  time.Time
}

// each asks about every member, whatever the answers.
func (p *planner) each(is func(*Member) bool) bool {
	all := true
	for _, m := range p.Members {
		all = is(m) && all
	}
	return all
}

func (p *planner) fail(reaction Reaction, why string) {
	if reaction == Suspend && p.Phase == Staging {
		p.ask(Retry, why+"; resume to try the stage again, or terminate to roll back")
	} else {
		p.Record.abort(why, p.now)
	}
}

// ask puts a question, unless it is the open one, and reports whether a resume has answered it.
func (p *planner) ask(question Question, message string) bool {
	if p.Gate == nil || p.Gate.Question != question {
		p.Gate = &Gate{Question: question, Message: message}
		p.Gates++
	}
	return p.Gate.Passed
}

// wait notes the first thing that is waited for, and returns false.
func (p *planner) wait(format string, args ...any) bool {
	p.waiting = cmp.Or(p.waiting, fmt.Sprintf(format, args...))
	return false
}

// poll is wait for something that no watch reports.
func (p *planner) poll(format string, args ...any) bool {
	p.wakeAt = earliest(p.wakeAt, p.now.Add(min(max(p.now.Sub(p.Since)/4, minPoll), backstop)))
	return p.wait(format, args...)
}

func (p *planner) past(when time.Time, until string) bool {
	if p.now.Before(when) {
		p.wakeAt = earliest(p.wakeAt, when)
		return p.wait("%s", until)
	}
	return true
}

func (p *planner) overdue() bool {
	since := p.Since
	if since.Before(p.watchedSince) {
		since = p.watchedSince
	}
	return p.hurry || p.past(since.Add(p.Strategy.deadline()), "")
}

// do adds a write, and returns false.
func (p *planner) do(w write) bool {
	if w.live != nil {
		w.ref = w.live.Ref()
	}
	p.writes = append(p.writes, w)
	return false
}

func (p *planner) present(ref clusters.Ref, manifest func() *unstructured.Unstructured) bool {
	return p.world.objects[ref.Key()] != nil || p.do(write{ref: ref, create: manifest()})
}

func (p *planner) absent(ref clusters.Ref) bool {
	live := p.world.objects[ref.Key()]
	return live == nil || live.DeletionTimestamp != nil || p.do(write{live: live})
}

func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
