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
	"github.com/lateen-dev/lateen/providers"
)

// Steps call a Keeper through this file, submit.go and yield.go. An answer that is an error is one
// for the step to return: a wait, a suspension, a failure or a refusal.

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
