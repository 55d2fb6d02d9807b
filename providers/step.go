package providers

import (
	"context"
	"encoding/json"
	"time"

	"github.com/lateen-dev/lateen/internal/secrets"
)

// Step is what a function may ask of the step that calls it. It is safe for concurrent use.
type Step interface {
	// Name is the step's name in its workflow.
	Name() string
	// Owner is the namespace/name of the Application or WorkflowRun.
	Owner() string
	// ID is the step's `context.stepSessionID`.
	ID() string
	// Started is when the step's first attempt began.
	Started() time.Time
	// Now reads the run's clock.
	Now() time.Time

	// Watch asks for another attempt as soon as the run is notified of key. Call it before
	// reading what key stands for.
	Watch(key string)
	// Hold keeps the step from finishing in this attempt, while its later calls still run. What
	// it waits for must be watched.
	Hold(message string)
	// Released reports whether the named gate of a suspension has been passed.
	Released(gate string) bool

	// SetMessage sets the message in the step's status.
	SetMessage(message string)
	// Warn shows a message to the user as an Event.
	Warn(message string)
	// Conceal says that the step has seen secret texts. They are masked wherever the step is
	// reported on, and its outputs are stored in a Secret.
	Conceal(texts ...string)
	// Mask hides the run's secrets in a text.
	Mask(text string) string

	// Var returns the run's variable at a dotted path.
	Var(path string) (any, bool)
	// PutVar merges a JSON tree into the run's variable at a dotted path.
	PutVar(path string, value any) error
	// EditNote changes a text that the run stores in its context ConfigMap. A key that starts
	// with the step's ID and a dot is forgotten when the step is restarted.
	EditNote(key string, edit func(old string) string)

	// Checkpoint returns once the run's progress is stored. Call it around anything that must
	// not be replayed after a crash.
	Checkpoint(ctx context.Context) error
	// Effect is the untyped form of [Once].
	Effect(ctx context.Context, path string, target []byte, send Sender[json.RawMessage]) (json.RawMessage, error)
}

// Sender causes an effect. Its key is the same only when an earlier try had an unknown outcome,
// so that the receiver can drop the duplicate.
type Sender[Out any] func(ctx context.Context, idempotencyKey string) (Out, error)

// Once causes an effect, such as a POST or a mail, and stores its result. Later attempts at the
// step get that result back, unless an unmet wait reads it. target, which must encode as JSON,
// is what would make the call a different effect if it changed, such as its URL. While rendering
// there is no step to remember anything, and send is simply called.
func Once[Out any](ctx context.Context, call Call, target any, send Sender[Out]) (Out, error) {
	if call.Step == nil {
		return send(ctx, "")
	}
	var out Out
	identity, err := json.Marshal(target)
	if err != nil {
		return out, err
	}
	stored, err := call.Step.Effect(ctx, call.Path, identity, func(ctx context.Context, key string) (json.RawMessage, error) {
		sent, err := send(ctx, key)
		if err != nil {
			return nil, err
		}
		return json.Marshal(sent)
	})
	if err != nil {
		return out, err
	}
	err = json.Unmarshal(stored, &out)
	return out, err
}

// ConcealSecrets tells the calling step about those of the given objects that are Secrets.
func (c Call) ConcealSecrets(objects ...map[string]any) {
	for _, object := range objects {
		if texts, isSecret := secrets.Of(object); isSecret && c.Step != nil {
			c.Step.Conceal(texts...)
		}
	}
}
