package shard

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"
)

// ErrNotLeader refuses a request of a replica that cannot prove that it holds its Lease.
var ErrNotLeader = errors.New("this replica cannot prove that it holds its Lease")

// Fence lets requests through only while no other replica can have taken the Lease. It looks at
// the clock for each, so that a process which was frozen sends nothing when it thaws.
// Once it has closed it stays closed.
type Fence struct {
	// closed ends when the fence closes.
	closed context.Context
	close  context.CancelFunc
	// passing is held for reading by each request that awaits its answer.
	passing sync.RWMutex

	mu    sync.Mutex
	until time.Time
	timer *time.Timer
}

func newFence() *Fence {
	f := &Fence{}
	f.closed, f.close = context.WithCancel(context.Background())
	return f
}

// extend keeps the fence open until a time.
func (f *Fence) extend(until time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.timer == nil {
		f.timer = time.AfterFunc(time.Until(until), f.close)
	} else if f.checkLocked() == nil {
		f.timer.Reset(time.Until(until))
	}
	f.until = until
}

// Check returns [ErrNotLeader] unless the fence is open.
func (f *Fence) Check() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.checkLocked()
}

func (f *Fence) checkLocked() error {
	if f.timer == nil {
		return ErrNotLeader
	}
	// The monotonic clock stands still while a machine is suspended, and the other can be set back.
	if now := time.Now(); now.After(f.until) || now.Round(0).After(f.until) {
		f.close()
	}
	if f.closed.Err() != nil {
		return ErrNotLeader
	}
	return nil
}

// drain closes the fence once the requests under way have their answers.
func (f *Fence) drain() {
	f.passing.Lock()
	defer f.passing.Unlock()
	f.close()
}

// Guard puts a transport behind the fence. Requests under way are cancelled when it closes.
func (f *Fence) Guard(next http.RoundTripper) http.RoundTripper { return guard{f, next} }

type fenceKey struct{}

// GuardIn returns Guard of the fence that the work in ctx is behind, or nil if there is none.
func GuardIn(ctx context.Context) func(http.RoundTripper) http.RoundTripper {
	if fence, ok := ctx.Value(fenceKey{}).(*Fence); ok {
		return fence.Guard
	}
	return nil
}

type guard struct {
	*Fence
	next http.RoundTripper
}

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	g.passing.RLock()
	defer g.passing.RUnlock()
	if err := g.Check(); err != nil {
		if request.Body != nil {
			err = errors.Join(err, request.Body.Close())
		}
		return nil, err
	}
	ctx, cancel := context.WithCancel(request.Context())
	defer context.AfterFunc(g.closed, cancel)()
	response, err := g.next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		cancel()
		return nil, err
	}
	response.Body = cancellingBody{response.Body, cancel}
	return response, nil
}

type cancellingBody struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (b cancellingBody) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}
