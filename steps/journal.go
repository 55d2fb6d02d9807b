package steps

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/providers"
)

// maxReply is the most bytes of a reply that are kept, since a run's replies share one Secret.
const maxReply = 256 << 10

// journal makes a step's effects happen once. It keeps a secret note for each call that has one.
type journal struct {
	id         string
	memory     *engine.Memory
	checkpoint func(ctx context.Context) error
}

type effectState string

const (
	// sending is stored before an effect, so its outcome is unknown to whoever finds it.
	sending effectState = "sending"
	sent    effectState = "sent"
	// polled is an effect that a wait has read and found wanting.
	polled effectState = "polled"
	// oversized is sent, with a reply that was not kept.
	oversized effectState = "oversized"
)

type effect struct {
	State effectState `json:"state"`
	// Identity is a digest of what tells this effect from another at the same path.
	Identity string `json:"identity"`
	// Serial counts the effects at the path, and makes each one's idempotency key.
	Serial int             `json:"serial"`
	Reply  json.RawMessage `json:"reply,omitempty"`
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}

func (j journal) key(path string) string { return j.id + ".effect." + digest([]byte(path)) }

func (j journal) read(path string) (entry effect, err error) {
	if note := j.memory.Note(j.key(path)); note != "" {
		if err := json.Unmarshal([]byte(note), &entry); err != nil {
			return entry, providers.Permanent(fmt.Errorf("the record of this call is damaged, so it is not made again: %w", err))
		}
	}
	return entry, nil
}

func (j journal) write(path string, entry effect) error {
	note, err := json.Marshal(entry)
	if err == nil {
		j.memory.SetNote(j.key(path), string(note), true)
	}
	return err
}

func (j journal) store(ctx context.Context, path string, entry effect) error {
	if err := j.write(path, entry); err != nil {
		return err
	}
	return j.checkpoint(ctx)
}

func (j journal) once(ctx context.Context, path string, identity []byte, send providers.Sender[json.RawMessage]) (json.RawMessage, error) {
	entry, err := j.read(path)
	if err != nil {
		return nil, err
	}
	switch wanted := digest(identity); {
	case entry.Identity != wanted || entry.State == polled:
		entry = effect{State: sending, Identity: wanted, Serial: entry.Serial + 1}
	case entry.State == sent:
		return entry.Reply, nil
	case entry.State == oversized:
		return nil, providers.Permanent(fmt.Errorf("an earlier attempt made this call, and a reply of over %d KiB is not kept; move what follows it to a step of its own", maxReply>>10))
	}
	if err := j.store(ctx, path, entry); err != nil {
		return nil, err
	}
	reply, err := send(ctx, fmt.Sprintf("%s-%s-%d", j.id, digest([]byte(path)), entry.Serial))
	if err != nil {
		return nil, err
	}
	if entry.State, entry.Reply = sent, reply; len(reply) > maxReply {
		entry.State, entry.Reply = oversized, nil
	}
	return reply, j.store(ctx, path, entry)
}

// repeat lets the effects at the given paths happen again.
func (j journal) repeat(paths []string) {
	for _, path := range paths {
		if entry, err := j.read(path); err == nil && entry.State != "" {
			entry.State, entry.Reply = polled, nil
			_ = j.write(path, entry) // Without a reply, it always encodes.
		}
	}
}
