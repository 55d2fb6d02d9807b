package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/internal/secrets"
	"github.com/lateen-dev/lateen/providers"
)

// Outcome is what one sample found.
type Outcome string

// The outcomes. Fail is the target's doing, and a refused or timed-out connection is one. Error
// means that the question could not be put, and says nothing about the target.
const (
	Pass   Outcome = "pass"
	Fail   Outcome = "fail"
	NoData Outcome = "noData"
	Error  Outcome = "error"
)

// maxDetail bounds the bytes of a sample's Detail.
const maxDetail = 300

// Sample is one answer of a target.
type Sample struct {
	// Time is when the answer came.
	Time    time.Time `json:"time"`
	Outcome Outcome   `json:"outcome"`
	// Value is the HTTP status, or the finite value of the series that decided the outcome.
	Value *float64 `json:"value,omitempty"`
	// Detail says what was seen, in one short line with no secrets.
	Detail string `json:"detail,omitempty"`
	// Permanent marks an Error that will come every time, such as a query that does not parse.
	Permanent bool `json:"permanent,omitempty"`
}

func (s Sample) String() string {
	switch s.Outcome {
	case NoData:
		return "no data: " + s.Detail
	case Error:
		return "error: " + s.Detail
	}
	return s.Detail
}

// Objects reads the cluster with the owner's rights. A kube.Objects is one. It is given no step,
// because samples are paced by the clock and need no watch.
type Objects interface {
	Get(ctx context.Context, step providers.Step, cluster string, identity *unstructured.Unstructured) (*unstructured.Unstructured, error)
}

// Deps is what a Sampler acts through. A probe that needs a nil Objects or Network gives an Error.
type Deps struct {
	Objects Objects
	Network providers.Network
	// Namespace is the owner's. Secrets are read there and nowhere else.
	Namespace string
	// TargetNamespace holds the Services and objects that name none. By default it is Namespace.
	TargetNamespace string
	// Now, if set, replaces the system's clock.
	Now func() time.Time
	// Mask, if set, hides the caller's secrets. Those that a sample reads are hidden anyway.
	Mask func(text string) string
	// Observe, if set, is told the kind of probe and the outcome of each sample.
	Observe func(kind, outcome string)
}

// Sampler takes samples. It keeps nothing between them, and is safe for concurrent use.
type Sampler struct{ deps Deps }

// New returns a Sampler.
func New(deps Deps) *Sampler {
	deps.TargetNamespace = cmp.Or(deps.TargetNamespace, deps.Namespace)
	if deps.Now == nil {
		deps.Now = time.Now
	}
	if deps.Mask == nil {
		deps.Mask = asIs
	}
	return &Sampler{deps}
}

// Sample asks the target of a valid, expanded Spec once, within its sampleTimeout.
func (s *Sampler) Sample(ctx context.Context, spec Spec) Sample {
	only, err := spec.kind()
	if err != nil {
		return Sample{Time: s.deps.Now(), Outcome: Error, Detail: err.Error(), Permanent: true}
	}
	t := &try{Deps: s.deps, ctx: ctx, timeout: spec.sampleTimeout()}
	sample := only.sample(t)
	if ctx.Err() != nil { // being stopped is no fault of the target's
		sample = errored(context.Cause(ctx))
	}
	sample.Time, sample.Detail = s.deps.Now(), t.brief(sample.Detail, maxDetail)
	if s.deps.Observe != nil {
		s.deps.Observe(only.name(), string(sample.Outcome))
	}
	return sample
}

// Advance takes a sample if one is due, adds it to the tally, and returns the verdict.
func (s *Sampler) Advance(ctx context.Context, spec Spec, tally *Tally) Verdict {
	if now := s.deps.Now(); !tally.failed(spec) && !tally.Due(spec, now).After(now) {
		if sample := s.Sample(ctx, spec); ctx.Err() == nil {
			tally.Add(spec, sample)
		}
	}
	return tally.Verdict(spec, s.deps.Now())
}

// try is one sample while it is being taken.
type try struct {
	Deps
	ctx     context.Context
	timeout time.Duration
	masker  secrets.Masker
}

// bounded returns the context of one exchange. Each has the whole timeout, so that a slow API
// server cannot use up the target's time and make it fail.
func (t *try) bounded() (context.Context, context.CancelFunc) {
	return context.WithTimeout(t.ctx, t.timeout)
}

func (t *try) get(apiVersion, kind, namespace, name string) (*unstructured.Unstructured, error) {
	if t.Objects == nil {
		return nil, providers.Permanent(providers.ErrNoCluster)
	}
	identity := &unstructured.Unstructured{}
	identity.SetAPIVersion(apiVersion)
	identity.SetKind(kind)
	identity.SetNamespace(namespace)
	identity.SetName(name)
	ctx, cancel := t.bounded()
	defer cancel()
	live, err := t.Objects.Get(ctx, nil, "", identity)
	if err != nil {
		return nil, fmt.Errorf("read %s %s: %w", kind, name, err)
	}
	texts, _ := secrets.Of(live.Object)
	t.masker.Add(texts...)
	return live, nil
}

// brief masks a text and only then cuts it, as half a secret would no longer be recognised.
func (t *try) brief(text string, longest int) string {
	text = strings.Join(strings.Fields(t.Mask(t.masker.Mask(text))), " ")
	if len(text) > longest {
		text = text[:longest-len("...")] + "..."
	}
	return strings.Map(printable, strings.ToValidUTF8(text, ""))
}

// printable drops control characters, with which a target could write to a user's terminal.
func printable(r rune) rune {
	if r < ' ' || r >= 0x7f && r <= 0x9f {
		return -1
	}
	return r
}

func found(outcome Outcome, format string, args ...any) Sample {
	return Sample{Outcome: outcome, Detail: fmt.Sprintf(format, args...)}
}

func errored(err error) Sample {
	return Sample{Outcome: Error, Detail: err.Error(), Permanent: providers.IsPermanent(err)}
}

// unread is the sample for a target that could not be read from the cluster.
func unread(err error) Sample {
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		return found(NoData, "%s", err)
	}
	return errored(err)
}

// unanswered is the sample for an exchange with the target that broke down.
func (t *try) unanswered(target string, err error) Sample {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err // a URL may hold a token
	}
	if providers.IsPermanent(err) {
		return errored(fmt.Errorf("%s: %w", target, err))
	}
	if slow, ok := errors.AsType[net.Error](err); ok && slow.Timeout() {
		return found(Fail, "%s: no answer within %s", target, t.timeout)
	}
	return found(Fail, "%s: %s", target, err)
}
