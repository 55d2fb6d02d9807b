package providers_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lateen-dev/lateen/internal/seeded"
)

// unanalysable is syntax whose references are not followed. With it in a template, every result
// is filled in at once and every field is searched for calls.
const unanalysable = "\n_plain: {Label=(\"a\"): 1, b: Label}"

// generator writes templates whose calls read each other in many ways.
type generator struct {
	*rapid.T
	fields int
	// results refers to each result so far, as seen from the struct being written.
	results []string
}

func (g *generator) pick(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(g.T, "choice")
}

func (g *generator) text() string {
	result := g.pick(append([]string{`"plain"`}, g.results...)...)
	return fmt.Sprintf(g.pick(`%s`, `"<\(%s)>"`, `(%s + "+")`, `[%s][0]`, `{a: %s, b: a}.b`, `{v: V={a: %s, b: V.a}}.v.b`, `[for x in [%s] {x}][0]`, `(*%s | "none")`), result)
}

func (g *generator) guard() string {
	result := g.pick(append([]string{"parameter.names[0]"}, g.results...)...)
	return fmt.Sprintf(g.pick(`if %s != _|_`, `if %s == _|_`, `if len(%s) > 1`, `for _ in [%s] if parameter.on`), result)
}

// call returns a call, and the selectors that lead from it to its result.
func (g *generator) call() (expr, result string) {
	switch g.pick("echo", "flat", "pair", "bare", "local") {
	case "echo":
		return "probe.#Echo & {$params: text: " + g.text() + "}", ".$returns.text"
	case "flat":
		return "probe.#Flat & {text: " + g.text() + "}", ".out"
	case "pair":
		return "probe.#Pair & {second: $params: text: " + g.text() + "}", ".first.$returns.text"
	case "local":
		return "#Local & {given: " + g.text() + "}", ".got"
	}
	return "probe.#Flat", ".out"
}

const local = "#Local: {given: string, if given != \"\" {inner: probe.#Flat & {text: given}, got: inner.out}}\n"

func (g *generator) declarations(depth int) string {
	var lines []string
	for range rapid.IntRange(1, 4).Draw(g.T, "fields") {
		g.fields++
		name := fmt.Sprint(g.pick("z", "a", "_h"), g.fields)
		call, result := g.call()
		line := name + ": " + call
		switch g.pick("call", "call", "guarded", "inner guard", "list", "loop", "value", "let", "alias", "struct") {
		case "guarded":
			lines = append(lines, g.guard()+" {"+line+"}")
			continue
		case "inner guard":
			line, result = fmt.Sprintf("%s: {%s {g: %s}}", name, g.guard(), call), ".g"+result
		case "list":
			line, result = fmt.Sprintf("%s: [%s]", name, call), "[0]"+result
		case "loop":
			line, result = fmt.Sprintf("%s: {for n in parameter.names {(n): %s}}", name, call), `["y"]`+result
		case "value":
			line, result = name+": "+g.text(), ""
		case "alias":
			line, result = fmt.Sprintf("%s: V={c: %s, v: V.c%s}", name, call, result), ".v"
		case "let":
			line, result = fmt.Sprintf("let L%[1]s = %[2]s, %[1]s: L%[1]s", name, g.text()), ""
		case "struct":
			if depth < 2 {
				lines = append(lines, g.nested(name, depth))
				continue
			}
		}
		lines, g.results = append(lines, line), append(g.results, name+result)
	}
	return strings.Join(lines, "\n")
}

func (g *generator) nested(name string, depth int) string {
	outer := len(g.results)
	body := g.declarations(depth + 1)
	for i := outer; i < len(g.results); i++ {
		g.results[i] = name + "." + g.results[i]
	}
	return name + ": {\n" + body + "\n}"
}

func TestHoldingResultsBackChangesNoCall(t *testing.T) {
	p := newProbe()
	seeded.Check(t, func(t *rapid.T) {
		g := &generator{T: t}
		source := local + g.declarations(0) + "\n" + g.declarations(0)
		wantErr := p.start(t, source+unanalysable).Run(t.Context(), nil)
		want := p.calls
		gotErr := p.start(t, source).Run(t.Context(), nil)
		if !slices.Equal(p.calls, want) || (gotErr == nil) != (wantErr == nil) {
			t.Fatalf("%s\n got %q, %v\nwant %q, %v", source, p.calls, gotErr, want, wantErr)
		}
	})
}
