// Package secrets hides secret values in what Lateen reports: messages, Events, logs and dumps.
package secrets

import (
	"encoding/base64"
	"encoding/json"
	"iter"
	"net/url"
	"strconv"
	"strings"
	"sync"
)

// Hidden stands in for a secret.
const Hidden = "[redacted]"

const (
	// shortest is the least length at which a secret is masked inside a text. Hiding every "1"
	// or "on" would only give it away.
	shortest = 4
	// recognisable is how much of a secret that was cut short must be left for it to be masked.
	recognisable = 8
)

// Masker remembers secrets and hides them. The zero value is ready, and safe for concurrent use.
type Masker struct {
	mu sync.Mutex
	// forms holds each secret in every spelling in which it may turn up.
	forms map[string]bool
}

// Add remembers secrets.
func (m *Masker) Add(texts ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.forms == nil {
		m.forms = map[string]bool{}
	}
	for _, text := range texts {
		for _, plain := range []string{text, strings.TrimSpace(text)} {
			for _, form := range spellings(plain) {
				m.forms[form] = true
			}
		}
	}
}

func spellings(text string) []string {
	if len(text) < shortest {
		return []string{text}
	}
	quoted := strconv.Quote(text)
	asJSON, _ := json.Marshal(text) // A string always encodes.
	return []string{
		text, quoted[1 : len(quoted)-1], string(asJSON[1 : len(asJSON)-1]),
		base64.StdEncoding.EncodeToString([]byte(text)), url.QueryEscape(text), url.PathEscape(text),
	}
}

// Mask hides the secrets in a text, and the start of one that was cut short with "...".
func (m *Masker) Mask(text string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	// Marking first keeps secrets that overlap, or occur in Hidden, from showing through.
	var covered []bool
	for form := range m.forms {
		if len(form) < shortest {
			continue
		}
		for start, end := range occurrences(text, form) {
			if covered == nil {
				covered = make([]bool, len(text))
			}
			for i := start; i < end; i++ {
				covered[i] = true
			}
		}
	}
	if covered == nil {
		return text
	}
	var masked strings.Builder
	for i, hidden := range covered {
		switch {
		case !hidden:
			masked.WriteByte(text[i])
		case i == 0 || !covered[i-1]:
			masked.WriteString(Hidden)
		}
	}
	return masked.String()
}

// MaskValue is Mask for a whole value, which is hidden however short the secret is.
func (m *Masker) MaskValue(value string) string {
	m.mu.Lock()
	secret := value != "" && m.forms[value]
	m.mu.Unlock()
	if secret {
		return Hidden
	}
	return m.Mask(value)
}

func occurrences(text, secret string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		head := secret[:min(len(secret), recognisable)]
		for from := 0; ; {
			found := strings.Index(text[from:], head)
			if found < 0 {
				return
			}
			start := from + found
			end := start + len(head)
			for end < len(text) && end-start < len(secret) && text[end] == secret[end-start] {
				end++
			}
			from = start + 1
			if end-start == len(secret) || strings.HasPrefix(text[end:], "..") {
				if !yield(start, end) {
					return
				}
				from = end
			}
		}
	}
}
