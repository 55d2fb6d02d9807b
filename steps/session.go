package steps

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/secrets"
	"github.com/lateen-dev/lateen/providers"
)

// session is one attempt, as the functions that it calls see it.
type session struct {
	attempt engine.Attempt
	run     *Options
	journal journal
	masker  secrets.Masker

	mu       sync.Mutex
	message  string
	holds    []string
	warnings []string
	// secret is set once the step has seen a secret, from which anything it writes may derive.
	secret bool
}

var _ providers.Step = (*session)(nil)

func (r *Runner) newSession(attempt engine.Attempt) *session {
	s := &session{attempt: attempt, run: &r.options, journal: journal{id: attempt.ID, memory: attempt.Memory, checkpoint: attempt.Checkpoint}}
	s.receiveAll(attempt.Subject)
	return s
}

func (s *session) receiveAll(step engine.Subject) {
	for _, value := range step.Values {
		s.receive(value)
	}
	if step.Each != nil {
		s.receive(step.Each.Value)
	}
}

func (s *session) receive(value engine.Value) any {
	if value.Secret {
		s.Conceal(secrets.Texts(value.JSON)...)
	}
	return value.JSON
}

func (s *session) Name() string                         { return s.attempt.Name }
func (s *session) Owner() string                        { return s.run.Namespace + "/" + s.run.Name }
func (s *session) ID() string                           { return s.attempt.ID }
func (s *session) Started() time.Time                   { return s.attempt.Started }
func (s *session) Now() time.Time                       { return s.run.Now() }
func (s *session) Watch(key string)                     { s.attempt.Watch(key) }
func (s *session) Released(gate string) bool            { return s.attempt.Released(gate) }
func (s *session) Checkpoint(ctx context.Context) error { return s.attempt.Checkpoint(ctx) }
func (s *session) Mask(text string) string              { return s.masker.Mask(text) }

func (s *session) Effect(ctx context.Context, path string, identity []byte, send providers.Sender[json.RawMessage]) (json.RawMessage, error) {
	return s.journal.once(ctx, path, identity, send)
}

func (s *session) SetMessage(message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.message = message
}

func (s *session) Hold(message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holds = append(s.holds, message)
}

func (s *session) Warn(message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.warnings, message) {
		s.warnings = append(s.warnings, message)
	}
}

func (s *session) Conceal(texts ...string) {
	s.masker.Add(texts...)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.secret = true
}

// written wraps a value that the step hands to the run.
func (s *session) written(tree any) engine.Value {
	s.mu.Lock()
	defer s.mu.Unlock()
	return engine.Value{JSON: tree, Secret: s.secret}
}

func (s *session) Var(path string) (any, bool) {
	value, ok := s.attempt.Memory.Var(path)
	return s.receive(value), ok
}

func (s *session) PutVar(path string, value any) error {
	return s.attempt.Memory.PutVar(path, s.written(value))
}

func (s *session) EditNote(key string, edit func(old string) string) {
	s.attempt.Memory.EditNote(key, false, edit)
}
