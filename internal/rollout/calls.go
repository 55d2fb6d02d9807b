package rollout

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/providers"
)

// This file is what steps ask of a Keeper. An answer that is an error is one for the step to
// return: a wait, a suspension, a failure or a refusal.

// gateFormat begins the message of a suspended step, with the release's id and the gate's number.
const gateFormat = "release %s gate %d: "

// Caller is one call of one step.
type Caller struct {
	Step providers.Step
	// Run is as in Situation, and Call tells the call from the step's others.
	Run, Call string
	Ledger    *apply.Ledger
}

// Part is a component as it is rendered.
type Part struct {
	Component string
	Objects   []*unstructured.Unstructured
}

// Answer is what a release has come to, when its caller need wait no longer.
type Answer struct {
	// Parked says that the release is open and the components must not be applied. Otherwise they are to be, plainly.
	Parked  bool
	Message string
}

func refuse(format string, args ...any) error {
	return providers.Permanent(fmt.Errorf(format, args...))
}

func (c Caller) made(claim Claim) bool {
	return claim.Run == c.Run && claim.StepID == c.Step.ID() && claim.Call == c.Call
}

// supersedes reports whether the caller may try again what a release was rolled back from.
func (c Caller) supersedes(claim Claim) bool {
	return claim.Run != c.Run || claim.Step == c.Step.Name() && claim.StepID != c.Step.ID()
}

// Follow answers a call that has a release already, which then need render nothing.
func (k *Keeper) Follow(ctx context.Context, caller Caller) (answer Answer, found bool, err error) {
	caller.Step.Watch(WatchKey)
	k.mu.Lock()
	defer k.unlock()
	for _, r := range k.sorted() {
		if claim := r.record.Claim; caller.made(claim) {
			answer, err = k.follow(ctx, caller, r)
			return answer, true, err
		} else if claim.StepID == caller.Step.ID() && slices.Contains(claim.Earlier, caller.Call) {
			return Answer{Parked: true}, true, nil
		}
	}
	return answer, false, nil
}

func (k *Keeper) follow(ctx context.Context, caller Caller, r *release) (Answer, error) {
	r.mask = caller.Step.Mask
	record := r.record
	switch gate := fmt.Sprintf("release-%s-%d", record.ID, record.Gates); {
	case record.Phase == RolledBack:
		// Again, since a crash may have come before the status had the objects.
		return Answer{}, cmp.Or(caller.Ledger.Reinstate(ctx, record.Components), RolledBackError(record.Summary()))
	case record.Phase == Promoted:
		return Answer{Message: record.Summary()}, nil
	case record.Gate == nil && record.Parked:
		return Answer{Parked: true, Message: fmt.Sprintf("the release is open at %d%%", record.Asked())}, nil
	case record.Gate == nil || record.Gate.Passed:
	case !caller.Step.Released(gate):
		return Answer{}, &providers.SuspendError{Gate: gate, Message: fmt.Sprintf(gateFormat, record.ID, record.Gates) + record.Gate.Message}
	default:
		if err := k.edit(ctx, caller.Ledger, r, func(record *Record) { record.Gate.Passed = true }); err != nil {
			return Answer{}, err
		}
	}
	return Answer{}, providers.Wait("%s", record.Summary())
}

// RolledBackError fails a step with the reason that keeps the restored revision in its state.
func RolledBackError(message string) error {
	return &providers.FailError{Message: message, Reason: v1alpha1.ReasonRolledBack}
}

// HasWithdrawn reports whether a step is suspended at a question that its release no longer asks,
// and must be let go to learn why. Opening that gate approves nothing.
func (k *Keeper) HasWithdrawn(step v1alpha1.StepStatus) bool {
	var id string
	var gate int
	if _, err := fmt.Sscanf(step.Message, strings.TrimSpace(gateFormat), &id, &gate); err != nil || step.Reason != v1alpha1.ReasonSuspend {
		return false
	}
	return slices.ContainsFunc(k.Records(), func(r *Record) bool {
		return r.ID == id && r.Claim.StepID == step.ID && (r.Gate == nil || r.Gates > gate)
	})
}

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
	return answer, s, nil
}

// isAnothers reports whether a step that runs beside the caller is still at work on a release.
func (k *Keeper) isAnothers(caller Caller, record *Record) bool {
	// A step that has only just made its claim is not in the stored status yet.
	return record.Claim.StepID != caller.Step.ID() && !record.Parked && !caller.supersedes(record.Claim) &&
		(k.situation.isActive(record.Claim) || k.situation.step(record.Claim).ID == "" && k.situation.Run != caller.Run)
}

// displace has a caller wait for a release that is in its way, and aborts one that has been overtaken.
func (k *Keeper) displace(ctx context.Context, caller Caller, r *release, replaced bool) error {
	switch record := r.record; {
	case !record.Phase.canAbort() || k.isAnothers(caller, record):
	case replaced || record.Claim.Run != caller.Run:
		if err := k.abort(ctx, caller.Ledger, r, "another version has taken its place"); err != nil {
			return err
		}
	default:
		return refuse("the release that step %q has left open holds some of the same objects; promote it first", record.Claim.Step)
	}
	return providers.Wait("an earlier release must end first: %s", r.record.Summary())
}

// claim has a release answer to another call. Under the same strategy it stays where it is.
func (k *Keeper) claim(ctx context.Context, caller Caller, r *release, strategy Strategy) (Answer, error) {
	old := r.record.Claim
	switch {
	case caller.made(old) || r.record.Phase.Ended():
		return k.follow(ctx, caller, r)
	case !r.record.Phase.canAbort() || k.isAnothers(caller, r.record):
		return Answer{}, providers.Wait("%s", r.record.Summary())
	case strategy.BlueGreen != r.record.Strategy.BlueGreen || hashOf(strategy.Traffic) != hashOf(r.record.Strategy.Traffic) && old.Run != caller.Run:
		return Answer{}, k.displace(ctx, caller, r, true)
	}
	claim := caller.claim(strategy)
	if old.StepID == claim.StepID {
		claim.Earlier = append(slices.Clone(old.Earlier), old.Call)
	}
	restarts := claim.Digest != old.Digest && r.record.Phase != Promoting
	if restarts {
		if first, now := strategy.Stages[0].Weight, r.record.Asked(); first < now && !caller.supersedes(old) {
			return Answer{}, refuse("stages[0].weight: %d is below the %d at which step %q left the release, and weights may not fall", first, now, old.Step)
		}
		load := *r.cargo
		load.Analysis, load.Preview = strategy.Analysis, strategy.Preview
		if err := checkFit(strategy, r.record.Members); err != nil {
			return Answer{}, err
		}
		if err := k.saveCargo(ctx, caller.Ledger, r, &load); err != nil {
			return Answer{}, err
		}
	}
	err := k.edit(ctx, caller.Ledger, r, func(record *Record) {
		if record.Claim = claim; !restarts {
			return
		}
		gate, traffic := record.Gate, record.Strategy.Traffic
		record.Strategy, record.Stage = strategy.public(), 0
		if record.Strategy.Traffic = traffic; record.Phase == Staging {
			record.beginStage(0, time.Now())
		}
		if gate != nil && gate.Question == Retry { // no claim gets past a failure
			record.Gate = gate
		}
	})
	if err != nil {
		return Answer{}, err
	}
	return k.follow(ctx, caller, r)
}

func (c Caller) claim(strategy Strategy) Claim {
	return Claim{Run: c.Run, Step: c.Step.Name(), StepID: c.Step.ID(), Call: c.Call, Digest: hashOf(strategy)}
}

// public leaves out the probes, into which a step's inputs may have put secrets.
func (s Strategy) public() Strategy {
	s.Analysis, s.Preview = nil, nil
	return s
}

// Yield returns nil once a component may be applied plainly. An open release of the same pods is
// promoted first, and one of other pods is aborted.
func (k *Keeper) Yield(ctx context.Context, caller Caller, part Part) error {
	caller.Step.Watch(WatchKey)
	k.mu.Lock()
	defer k.unlock()
	for _, r := range k.sorted() {
		same, different, others := r.record.compare(part)
		ownRun := !caller.supersedes(r.record.Claim)
		var err error
		switch {
		case r.record.Phase == RolledBack && ownRun && same && !different:
			err = RolledBackError(r.record.Summary())
		case r.record.Phase.Ended():
		case same && !different && (ownRun || len(r.record.Members) == 1 && len(r.record.Configs) == 0):
			// Components of one step that share a release are one claim on it.
			caller.Call = ""
			_, err = k.claim(ctx, caller, r, r.finishing())
		case same || different:
			err = k.displace(ctx, caller, r, true)
		case others && ownRun:
			err = providers.Wait("component %q has objects that a release holds: %s", part.Component, r.record.Summary())
		case others:
			err = k.displace(ctx, caller, r, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// compare says whether a component has the release's new pods or config, other ones, or other objects that it holds.
func (r *Record) compare(part Part) (same, different, others bool) {
	for _, object := range part.Objects {
		ref, essence := clusters.RefOf(object), ""
		for _, m := range r.Members {
			if m.ref() == ref {
				essence = m.Essence
			}
		}
		for _, config := range r.Configs {
			if config.ref() == ref {
				essence = config.Essence
			}
		}
		switch {
		case essence == "":
			others = others || r.holds(ref)
		case essenceOf(object) == essence:
			same = true
		default:
			different = true
		}
	}
	return same, different, others
}

// finishing is the strategy that promotes a release from where it is, with no further pause or approval.
func (r *release) finishing() Strategy {
	strategy, stage := r.record.Strategy, r.record.stage()
	stage.Pause, stage.Approval = "", false
	strategy.Stages, strategy.StayOpen, strategy.Analysis, strategy.Preview = []Stage{stage}, false, r.cargo.Analysis, r.cargo.Preview
	if strategy.BlueGreen && stage.Weight < whole {
		stage.Weight = whole
		strategy.Stages = append(strategy.Stages, stage)
	}
	return strategy
}

// Abort rolls back the releases of some components, or of all. It returns nil if this run has none to roll back.
func (k *Keeper) Abort(ctx context.Context, caller Caller, components []string) (done []string, err error) {
	caller.Step.Watch(WatchKey)
	k.mu.Lock()
	defer k.unlock()
	for _, r := range k.sorted() {
		switch {
		case len(components) > 0 && !slices.ContainsFunc(r.record.Components, func(name string) bool { return slices.Contains(components, name) }):
		case r.record.Phase == RolledBack && r.record.Claim.Run == caller.Run:
			done = append(done, r.record.Summary())
		case r.record.Phase.Ended():
		default:
			editErr := k.edit(ctx, caller.Ledger, r, func(record *Record) {
				if record.Phase.canAbort() {
					record.Claim = caller.claim(Strategy{})
					record.abort(fmt.Sprintf("step %q asked for it", caller.Step.Name()), time.Now())
				}
			})
			if err = providers.Wait("%s", r.record.Summary()); editErr != nil {
				return nil, editErr
			}
		}
	}
	return done, err
}
