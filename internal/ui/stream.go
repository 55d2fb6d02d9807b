package ui

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// pushInterval is the least time between two updates, so that a burst of changes makes one.
const pushInterval = 100 * time.Millisecond

// parts is what a page shows, in pieces that change apart from each other. The page merges each
// update into those before it.
type parts map[string]any

// stream sends one page its updates.
type stream struct {
	changed chan struct{}
	sent    map[string][]byte
}

func newStream() *stream { return &stream{changed: make(chan struct{}, 1), sent: map[string][]byte{}} }

func (s *stream) wake() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// serve writes a line of JSON with the parts that have changed, now and after each wake, until the page goes.
func (s *stream) serve(ctx context.Context, w http.ResponseWriter, describe func() parts) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	for s.push(w, describe()) == nil {
		time.Sleep(pushInterval)
		select {
		case <-ctx.Done():
			return
		case <-s.changed:
		}
	}
}

func (s *stream) push(w http.ResponseWriter, current parts) error {
	update := map[string]json.RawMessage{}
	for name, part := range current {
		text, err := json.Marshal(part)
		if err != nil {
			return err
		}
		if !bytes.Equal(text, s.sent[name]) {
			update[name], s.sent[name] = text, text
		}
	}
	if len(update) == 0 {
		return nil
	}
	if err := json.NewEncoder(w).Encode(update); err != nil {
		return err
	}
	return http.NewResponseController(w).Flush()
}

// problem is why something cannot be shown.
type problem struct {
	// About is what is lacking, such as "revisions".
	About   string `json:"about"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

type problems []problem

func (p *problems) add(about string, err error) {
	reason := "unreadable"
	switch {
	case err == nil:
		return
	case apierrors.IsForbidden(err), apierrors.IsUnauthorized(err):
		reason = "forbidden"
	case apierrors.IsNotFound(err):
		reason = "missing"
	case errors.As(err, new(net.Error)), errors.As(err, new(apierrors.APIStatus)):
		reason = "disconnected"
	}
	*p = append(*p, problem{about, reason, err.Error()})
}
