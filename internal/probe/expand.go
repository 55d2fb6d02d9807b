package probe

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/scanner"
	"cuelang.org/go/cue/token"
)

var (
	variable = regexp.MustCompile(`\$\([a-zA-Z]+\.[a-zA-Z]+\)`)
	// promQLToken is a string in any of PromQL's three quotes, a comment, or a bare variable.
	promQLToken = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`|#.*|" + variable.String())
)

// Expand returns a copy in which each `$(canary.service)` is replaced by vars["canary.service"],
// and so on. A value is escaped for the place where it lands, so that it cannot change the shape
// of a query, URL or expectation. A variable that vars lacks is an error.
func (s Spec) Expand(vars map[string]string) (Spec, error) {
	e := &expander{vars: vars}
	s.HTTP = edited(s.HTTP, func(h *HTTP) {
		e.plain(&h.Name, &h.Namespace)
		h.URL, h.Path, h.Expect = e.url(h.URL), e.url(h.Path), e.cue(h.Expect)
		h.Headers = maps.Clone(h.Headers)
		for name, value := range h.Headers {
			h.Headers[name] = e.replace(value, asIs)
		}
	})
	s.TCP = edited(s.TCP, e.endpoint)
	s.GRPC = edited(s.GRPC, func(g *GRPC) {
		e.endpoint(&g.Endpoint)
		e.plain(&g.HealthService)
	})
	s.Kube = edited(s.Kube, func(k *Kube) {
		e.plain(&k.Name, &k.Namespace)
		k.Expect = e.cue(k.Expect)
	})
	s.Prometheus = edited(s.Prometheus, func(p *Prometheus) {
		p.Address, p.Query, p.Expect = e.url(p.Address), e.promQL(p.Query), e.cue(p.Expect)
	})
	return s, e.err
}

func edited[T any](original *T, edit func(*T)) *T {
	if original == nil {
		return nil
	}
	copied := *original
	edit(&copied)
	return &copied
}

type expander struct {
	vars map[string]string
	err  error
}

func asIs(text string) string { return text }

func (e *expander) replace(text string, escape func(string) string) string {
	return variable.ReplaceAllStringFunc(text, func(reference string) string {
		value, known := e.vars[reference[len("$("):len(reference)-len(")")]]
		if !known {
			offered := cmp.Or(strings.Join(slices.Sorted(maps.Keys(e.vars)), ", "), "none outside a canary or blue-green step")
			e.err = cmp.Or(e.err, fmt.Errorf("%s is not a variable; there are %s", reference, offered))
		}
		return escape(value)
	})
}

func (e *expander) plain(fields ...*string) {
	for _, field := range fields {
		*field = e.replace(*field, asIs)
	}
}

func (e *expander) endpoint(at *Endpoint) { e.plain(&at.Name, &at.Namespace, &at.Address) }

func (e *expander) url(text string) string {
	return e.replace(text, func(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") })
}

// promQL escapes as Go does, which is PromQL's rule. A variable outside a string becomes one.
func (e *expander) promQL(query string) string {
	return promQLToken.ReplaceAllStringFunc(query, func(found string) string {
		switch {
		case found[0] == '#' || !variable.MatchString(found):
			return found
		case found[0] == '$':
			return e.replace(found, strconv.Quote)
		case found[0] == '`':
			return strconv.Quote(e.replace(strings.Trim(found, "`"), asIs))
		}
		return e.replace(found, func(value string) string {
			quoted := strconv.Quote(value)
			if found[0] == '\'' {
				quoted = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `'`, `\'`).Replace(quoted)
			}
			return quoted[1 : len(quoted)-1]
		})
	})
}

// cue replaces within string literals. Anywhere else, a variable does not compile.
func (e *expander) cue(expression string) string {
	var tokens scanner.Scanner
	tokens.Init(token.NewFile("expect", -1, len(expression)), []byte(expression), nil, 0)
	var out strings.Builder
	copied := 0
	for {
		at, kind, source := tokens.Scan()
		if kind == token.EOF {
			return out.String() + expression[copied:]
		}
		if text, err := literal.Unquote(source); kind == token.STRING && err == nil && variable.MatchString(text) {
			out.WriteString(expression[copied:at.Offset()] + literal.String.Quote(e.replace(text, asIs)))
			copied = at.Offset() + len(source)
		}
	}
}
