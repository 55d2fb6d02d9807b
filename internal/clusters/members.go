package clusters

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/lateen-dev/lateen/api/oam"
)

// Normal returns a cluster's name as a Ref holds it: empty for the local one.
func Normal(cluster string) string {
	if cluster == oam.LocalCluster {
		return ""
	}
	return cluster
}

// UnknownError is a cluster that is not registered.
type UnknownError struct{ Cluster string }

func (e *UnknownError) Error() string {
	return fmt.Sprintf("there is no cluster %q; `lateen cluster join` adds one", e.Cluster)
}

// UnreachableError is a cluster that does not answer. Requests to it fail at once until it does.
type UnreachableError struct {
	Cluster string
	Err     error
}

func (e *UnreachableError) Error() string {
	return fmt.Sprintf("the cluster %q cannot be reached: %v", e.Cluster, e.Err)
}

func (e *UnreachableError) Unwrap() error { return e.Err }

// Members is the clusters that are registered as Secrets. Each is dialled on first use.
type Members struct {
	// lifetime bounds the connections, which outlive the request that opens them.
	lifetime  context.Context
	namespace string
	// registry has the mirror of the Secrets, which the hub's own mirror of that kind does not select.
	registry *Client
	secrets  *Mirror
	onChange func()

	mu      sync.Mutex
	dialled map[string]*member
}

// Join lets the client reach the clusters that are registered in a namespace, until ctx ends. Call
// it before any request. onChange hears that one has come, gone, fallen silent or returned, and must not block.
func (c *Client) Join(ctx context.Context, namespace string, onChange func()) *Members {
	registered, _ := labels.NewRequirement(LabelCredentialType, selection.Exists, nil) // the key is valid
	m := &Members{
		lifetime: ctx, namespace: namespace, onChange: onChange, dialled: map[string]*member{},
		registry: &Client{rest: c.rest, mapper: c.mapper, inFlight: c.inFlight},
	}
	m.secrets = m.registry.Mirror(ctx, MirrorOptions{
		Kind: secretKind, Namespace: namespace, Labels: labels.NewSelector().Add(*registered), OnChange: m.secretChanged,
	})
	c.members = m
	return m
}

// Tried is closed once the registered clusters are known, or could not be listed.
func (m *Members) Tried() <-chan struct{} { return m.secrets.Tried() }

func (m *Members) secretChanged(old, current *Object) {
	if old != nil && (current == nil || string(old.Content()) != string(current.Content())) {
		m.mu.Lock()
		if stale := m.dialled[old.Name]; stale != nil {
			stale.hangUp()
			delete(m.dialled, old.Name)
		}
		m.mu.Unlock()
	}
	m.onChange()
}

// Labels returns the labels of each registered cluster, by its name.
func (m *Members) Labels() map[string]map[string]string {
	all := map[string]map[string]string{}
	for _, secret := range m.secrets.All() {
		all[secret.Name] = secret.Labels
	}
	return all
}

// Names returns the local cluster, and then the others in order.
func (m *Members) Names() []string {
	return append([]string{oam.LocalCluster}, slices.Sorted(maps.Keys(m.Labels()))...)
}

// Check returns an [*UnknownError] for a cluster that is not registered. It asks the API server
// before it says so, since what is left on an unknown cluster is abandoned.
func (m *Members) Check(cluster string) (err error) {
	if Normal(cluster) == "" {
		return nil
	}
	secret := m.secrets.Get(m.namespace, cluster)
	if secret == nil && !strings.ContainsAny(cluster, "/%") {
		if secret, err = m.registry.Find(m.lifetime, Ref{Kind: secretKind, Namespace: m.namespace, Name: cluster}); err != nil {
			return fmt.Errorf("find the cluster %q: %w", cluster, err)
		}
	}
	if secret == nil || secret.Labels[LabelCredentialType] == "" {
		return &UnknownError{cluster}
	}
	return nil
}

func (m *Members) member(cluster string) (*member, error) {
	m.mu.Lock()
	known := m.dialled[cluster]
	m.mu.Unlock()
	if known != nil {
		return known, nil
	}
	if err := m.Check(cluster); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.dialled[cluster] == nil {
		// Read under the lock, so that a change is either seen here or hangs this connection up.
		secret := m.secrets.Get(m.namespace, cluster)
		if secret == nil {
			return nil, &UnknownError{cluster}
		}
		m.dialled[cluster] = dial(m.lifetime, secret, m.onChange)
	}
	return m.dialled[cluster], nil
}

// In returns the client of a cluster, which is good for as long as that keeps answering. The
// error is an [*UnknownError] or an [*UnreachableError]. Methods that take a Ref, a Query or an
// Object find their cluster by themselves.
func (c *Client) In(cluster string) (*Client, error) {
	if cluster = Normal(cluster); cluster == c.name {
		return c, nil
	}
	if c.members == nil {
		return nil, &UnknownError{cluster}
	}
	member, err := c.members.member(cluster)
	if err != nil {
		return nil, err
	}
	return member.client()
}
