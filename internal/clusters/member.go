package clusters

import (
	"context"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/shard"
)

// A member is asked for its version to see whether it is there: now and then, whenever a request
// to it is slow or fails, and often while it is silent. So no one waits for it much longer than probeTimeout.
const (
	probeTimeout     = 4 * time.Second
	slowRequest      = time.Second
	heartbeat        = 30 * time.Second
	silentHeartbeat  = time.Second
	discoveryTimeout = 10 * time.Second
)

// member is the connection to another cluster.
type member struct {
	name   string
	hangUp context.CancelFunc
	// probed is closed after the first probe.
	probed    chan struct{}
	suspicion chan struct{}

	mu sync.Mutex
	// Either current is set, or err.
	current *Client
	err     error
}

// session is one stretch of time in which a member answers. Its mirrors and requests end with it.
type session struct {
	member  *member
	ctx     context.Context
	version version.Info
}

func dial(ctx context.Context, secret *Object, onChange func()) *member {
	m := &member{name: secret.Name, probed: make(chan struct{}), suspicion: make(chan struct{}, 1)}
	ctx, m.hangUp = context.WithCancel(ctx)
	go m.supervise(ctx, secret, onChange)
	return m
}

func (m *member) client() (*Client, error) {
	<-m.probed
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.err != nil {
		return nil, &UnreachableError{m.name, m.err}
	}
	return m.current, nil
}

func (m *member) settle(current *Client, err error) (changed bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	changed = m.current != current
	m.current, m.err = current, err
	return changed
}

func (m *member) supervise(ctx context.Context, secret *Object, onChange func()) {
	markProbed := sync.OnceFunc(func() { close(m.probed) })
	report := func(current *Client, err error) {
		changed := m.settle(current, err)
		if markProbed(); changed {
			onChange()
		}
	}
	for ctx.Err() == nil {
		report(nil, m.attend(ctx, secret, func(current *Client) { report(current, nil) }))
		select {
		case <-ctx.Done():
		case <-time.After(silentHeartbeat):
		}
	}
	report(nil, errors.New("its registration has changed"))
}

// attend connects, and returns why the cluster no longer answers.
func (m *member) attend(ctx context.Context, secret *Object, connected func(*Client)) error {
	ctx, end := context.WithCancel(ctx)
	defer end()
	config, err := configOf(secret)
	if err != nil {
		return err
	}
	config.Wrap(shard.GuardIn(ctx))
	client, err := Connect(config)
	if err != nil {
		return err
	}
	// The prober shares the connection and not the limit on requests, which a hung server would use up.
	prober := &Client{rest: client.rest, inFlight: make(chan struct{}, 1)}
	probe := func() (version.Info, error) {
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		return prober.Version(ctx)
	}
	info, err := probe()
	if err != nil {
		return err
	}
	client.name, client.session = m.name, &session{member: m, ctx: ctx, version: info}
	for connected(client); err == nil; _, err = probe() {
		select {
		case <-ctx.Done():
		case <-m.suspicion:
		case <-time.After(heartbeat):
		}
	}
	return err
}

// Connect returns a Client with connections and discovery of its own.
func Connect(config *rest.Config) (*Client, error) {
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	discovery := *httpClient
	discovery.Timeout = discoveryTimeout
	mapper, err := apiutil.NewDynamicRESTMapper(config, &discovery)
	if err != nil {
		return nil, err
	}
	return NewClient(config, identity.Client(httpClient), mapper)
}

func (m *member) suspect() {
	select {
	case m.suspicion <- struct{}{}:
	default:
	}
}

// guard ties a request to the session, which is nil for the hub. Pass the request's error through done.
func (s *session) guard(ctx context.Context) (_ context.Context, done func(error) error) {
	if s == nil {
		return ctx, func(err error) error { return err }
	}
	guarded, cancel := context.WithCancel(ctx)
	untie, slow := context.AfterFunc(s.ctx, cancel), time.AfterFunc(slowRequest, s.member.suspect)
	return guarded, func(err error) error {
		untie()
		slow.Stop()
		cancel()
		if errors.Is(ctx.Err(), context.Canceled) {
			return err
		}
		return s.explain(err)
	}
}

// explain tells a cluster's silence from its answers.
func (s *session) explain(err error) error {
	var answer apierrors.APIStatus
	if s == nil || err == nil || errors.As(err, &answer) || meta.IsNoMatchError(err) {
		return err
	}
	if s.member.suspect(); s.ctx.Err() != nil {
		err = errors.New("it has stopped answering")
	}
	return &UnreachableError{s.member.name, err}
}
