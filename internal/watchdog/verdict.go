package watchdog

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
)

const digestSize = 16

// Verdict is what is remembered of a runaway. It is stored as JSON.
type Verdict struct {
	Subject string `json:"subject"`
	// Digest covers the subject and its input.
	Digest string `json:"digest"`
	Cause  string `json:"cause"`
	// Suspected is set if another evaluation may have been the cause.
	Suspected bool      `json:"suspected,omitempty"`
	Time      time.Time `json:"time"`
}

// Verdicts are those of one patrol, or of one crash.
type Verdicts []Verdict

func (v Verdicts) String() string {
	lines := make([]string, len(v))
	for i, verdict := range v {
		if lines[i] = verdict.Subject; verdict.Suspected {
			lines[i] += ", or another at the same time"
		}
		lines[i] += ": " + (&Error{Cause: verdict.Cause}).Error()
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n")
}

// Error refuses an input that has run away.
type Error struct{ Cause string }

func (e *Error) Error() string {
	return "the evaluation ran away: " + e.Cause + "; look for a huge range, nested comprehensions or many disjunctions"
}

// IsRefusal reports whether err wraps an [*Error].
func IsRefusal(err error) bool {
	_, found := errors.AsType[*Error](err)
	return found
}

// Remember replaces the verdicts by which inputs are refused.
func (w *Watchdog) Remember(verdicts []Verdict) {
	known := map[string][]Verdict{}
	for _, verdict := range verdicts {
		known[verdict.Subject] = append(known[verdict.Subject], verdict)
	}
	w.known.Store(&known)
}

// recall hashes an input only if its subject has a verdict, so that others pay nothing for one.
func (w *Watchdog) recall(e *Evaluation) (Verdict, bool) {
	if verdicts := (*w.known.Load())[e.subject]; len(verdicts) > 0 {
		digest := e.digest()
		if i := slices.IndexFunc(verdicts, func(v Verdict) bool { return v.Digest == digest }); i >= 0 {
			return verdicts[i], true
		}
	}
	return Verdict{}, false
}

func (e *Evaluation) verdict(cause string, suspected bool) Verdict {
	return newVerdict(e.subject, e.digest(), cause, suspected)
}

func newVerdict(subject, digest, cause string, suspected bool) Verdict {
	return Verdict{Subject: subject, Digest: digest, Cause: cause, Suspected: suspected, Time: time.Now().UTC().Truncate(time.Second)}
}

func (e *Evaluation) digest() string {
	sum := sha256.New()
	encoder := json.NewEncoder(sum)
	_ = encoder.Encode(e.subject) // a hash takes any string
	_ = encoder.Encode(e.input()) // what does not encode is known by its subject alone
	return hex.EncodeToString(sum.Sum(nil)[:digestSize])
}
