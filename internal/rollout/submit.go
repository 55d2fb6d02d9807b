package rollout

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Request asks for components to be released.
type Request struct {
	Caller
	Strategy Strategy
	Parts    []Part
}

// Opening is a release that is found sound, and of which nothing is written yet.
type Opening struct {
	// Members names the components whose workloads it replaces, and New those of which it changes nothing that exists.
	Members, New []string
	// Needed lists the objects that do not exist yet, and that the new pods may need.
	Needed []*unstructured.Unstructured
}

// Submit continues the release of these very parts, or clears the way for it. If one is to be
// opened, that is returned: apply what it needs, and call Open.
func (k *Keeper) Submit(ctx context.Context, request Request) (Answer, *Opening, error) {
	k.mu.Lock()
	defer k.unlock()
	answer, s, err := k.submit(ctx, request)
	if s == nil {
		return answer, nil, err
	}
	return answer, &s.Opening, nil
}

// Open is Submit that goes on to open the release. The step's id must be stored.
func (k *Keeper) Open(ctx context.Context, request Request) (Answer, error) {
	k.mu.Lock()
	defer k.unlock()
	answer, s, err := k.submit(ctx, request)
	if s == nil {
		return answer, err
	}
	defer k.Wake()
	if err := k.create(ctx, request.Ledger, s.record, s.cargo); err != nil {
		return answer, err
	}
	return k.follow(ctx, request.Caller, k.releases[s.record.ID])
}

func (k *Keeper) submit(ctx context.Context, request Request) (answer Answer, _ *survey, err error) {
	request.Step.Watch(WatchKey)
	s := newSurvey(request)
	if err := s.checkKinds(); err != nil {
		return answer, nil, err
	}
	if err := k.sync(ctx, request.Ledger); err != nil {
		return answer, nil, err
	}
	switch r := k.releases[s.record.ID]; {
	case r == nil:
	case r.record.Phase.Ended() && request.supersedes(r.record.Claim):
		if err := k.forget(ctx, request.Ledger, r.record.ID); err != nil {
			return answer, nil, err
		}
	default:
		answer, err = k.claim(ctx, request.Caller, r, request.Strategy)
		return answer, nil, err
	}
	for _, r := range k.sorted() {
		if !r.record.Phase.Ended() && s.touches(r.record) {
			return answer, nil, k.displace(ctx, request.Caller, r, s.replaces(r.record))
		}
	}
	if err := s.run(ctx); err != nil || len(s.record.Members) == 0 {
		return answer, nil, err
	}
	for _, r := range k.sorted() {
		if !r.record.Phase.Ended() && slices.ContainsFunc(s.record.held(), r.record.holds) {
			return answer, nil, k.displace(ctx, request.Caller, r, false)
		}
	}
	if err := s.checkNames(ctx); err != nil {
		return answer, nil, err
	}
	if _, err := s.cargo.pack(); err != nil { // before the caller applies what the release needs
		return answer, nil, err
	}
	return answer, s, nil
}
