package telemetry

import "sync"

const (
	// maxLabelValues is well above the number of built-in step types, and of phases with their reasons.
	maxLabelValues = 200
	maxLabelLength = 100
	otherValues    = "other"
)

// Label bounds the values of a metric's label that users choose. The zero value is ready, and safe
// for concurrent use.
type Label struct {
	mu   sync.Mutex
	seen map[string]bool
}

// Of returns value if it is among the first that the label has had, and otherwise "other".
func (l *Label) Of(value string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.seen[value] {
		return value
	}
	if len(l.seen) >= maxLabelValues || len(value) > maxLabelLength {
		return otherValues
	}
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	l.seen[value] = true
	return value
}
