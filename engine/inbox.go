package engine

import (
	"context"
	"slices"
	"sync"
)

// inbox is where other goroutines leave things for the next Advance.
type inbox struct {
	wake func()

	mu          sync.Mutex
	ended       []ending
	checkpoints []chan struct{}
	// watchers holds the steps that want to hear of each key, and stirred those that have.
	watchers map[string][]*node
	stirred  map[*node]bool
	// goroutines counts attempts that have not returned, abandoned ones included.
	goroutines int
}

// ending is the result of an attempt.
type ending struct {
	node *node
	// abandoned is closed if the result no longer counts.
	abandoned <-chan struct{}
	result    Result
}

// Notify has the steps that watch key attempted again.
func (r *Run) Notify(key string) {
	in := &r.inbox
	in.mu.Lock()
	watchers := in.watchers[key]
	delete(in.watchers, key)
	for _, n := range watchers {
		in.stirred[n] = true
	}
	in.mu.Unlock()
	if len(watchers) > 0 {
		in.wake()
	}
}

// Idle reports whether every attempt has returned, even those that were cancelled. Wake is
// called when one does.
func (r *Run) Idle() bool {
	r.inbox.mu.Lock()
	defer r.inbox.mu.Unlock()
	return r.inbox.goroutines == 0
}

func (in *inbox) watch(n *node, key string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.watchers == nil {
		in.watchers, in.stirred = map[string][]*node{}, map[*node]bool{}
	}
	if !slices.Contains(in.watchers[key], n) {
		in.watchers[key] = append(in.watchers[key], n)
	}
}

func (in *inbox) isStirred(n *node) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.stirred[n]
}

func (in *inbox) begin(n *node) {
	in.mu.Lock()
	defer in.mu.Unlock()
	delete(in.stirred, n)
	in.goroutines++
}

func (in *inbox) end(e ending) {
	in.mu.Lock()
	in.ended = append(in.ended, e)
	in.goroutines--
	in.mu.Unlock()
	in.wake()
}

// checkpoint waits for the next Stored that follows an Advance.
func (in *inbox) checkpoint(ctx context.Context, abandoned <-chan struct{}) error {
	stored := make(chan struct{})
	in.mu.Lock()
	in.checkpoints = append(in.checkpoints, stored)
	in.mu.Unlock()
	in.wake()
	select {
	case <-stored:
	case <-abandoned:
	case <-ctx.Done():
		return ctx.Err()
	}
	// Storing may be what revealed a terminate, and then the effect must not follow.
	if isClosed(abandoned) {
		return context.Canceled
	}
	return nil
}

func (in *inbox) take() ([]ending, []chan struct{}) {
	in.mu.Lock()
	defer in.mu.Unlock()
	ended, checkpoints := in.ended, in.checkpoints
	in.ended, in.checkpoints = nil, nil
	return ended, checkpoints
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}
