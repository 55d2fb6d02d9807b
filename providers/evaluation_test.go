package providers_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/standard"
	"github.com/lateen-dev/lateen/steps/steptest"
)

const probeSource = `package probe
#Echo: {#do: "echo", #provider: "probe", $params: text: *"" | string, $returns?: text: string, ...}
#Flat: {#do: "flat", #provider: "probe", text: *"" | string, ...}
#Pair: {second: #Echo, first: #Echo & {$params: text: second.$returns.text + "2"}}
#Panic: {#do: "panic", #provider: "probe"}
#Missing: {#do: "missing", #provider: "probe"}
`

type text struct {
	Text string `json:"text"`
}

// probe is a provider that records each call as its path, or path=text.
type probe struct {
	calls    []string
	set      providers.Set
	compiler *definitions.Compiler
}

func newProbe() *probe {
	p := &probe{}
	echo := func(ctx context.Context, call providers.Call, in text) (text, error) {
		p.calls = append(p.calls, strings.TrimSuffix(call.Path+"="+in.Text, "="))
		return text{in.Text + "!"}, ctx.Err()
	}
	flat := providers.Func(func(ctx context.Context, call providers.Call, in text) (map[string]any, error) {
		out, err := echo(ctx, call, in)
		return map[string]any{"out": out.Text}, err
	})
	flat.Flat, flat.Results = true, []string{"out"}
	p.set = providers.Set{{Name: "probe", Path: "test/probe", Schema: providers.NewSchema(probeSource), Functions: map[string]providers.Function{
		"echo": providers.Func(echo), "flat": flat,
		"panic": {Run: func(context.Context, providers.Call) (any, error) { panic("boom") }},
	}}}
	p.compiler = definitions.NewCompiler(standard.PackagesOf(p.set))
	return p
}

const preamble = "import \"test/probe\"\nparameter: {on: *true | bool, names: *[\"z\", \"y\"] | [...string]}\n"

func (p *probe) start(t interface{ Fatal(...any) }, source string) *providers.Evaluation {
	template, err := p.compiler.Compile(preamble + source)
	if err != nil {
		t.Fatal(err)
	}
	p.calls = nil
	return p.set.Prepare(template.File).Start(template.Fill(nil, map[string]any{"name": "shop"}))
}

func TestOrderOfCalls(t *testing.T) {
	for _, test := range []struct{ name, source, want string }{
		{"as written", "z: probe.#Echo, m: probe.#Echo, a: probe.#Echo", "z m a"},
		{"children before their parent", "p: probe.#Echo & {z: probe.#Echo, a: b: probe.#Flat}", "p.z p.a.b p"},
		{"lists, hidden and optional fields", "l: [probe.#Echo, {x: probe.#Echo}], _h: probe.#Echo, o?: probe.#Echo", "l[0] l[1].x _h o?"},
		{"definitions are not entered", "#D: probe.#Echo, s: #I: probe.#Echo, used: #D", "used"},
		{"@step first, ascending", "a: probe.#Echo, b: probe.#Echo @step(10), c: probe.#Echo @step(2)", "c b a"},
		{"a guarded field keeps its place", "s: {z: probe.#Echo, if parameter.on {m: probe.#Echo}, a: probe.#Echo}", "s.z s.m s.a"},
		{
			"the branch that holds decides",
			"if !parameter.on {a: probe.#Echo}, m: probe.#Echo, if parameter.on {z: probe.#Echo, a: probe.#Echo}", "m z a",
		},
		{"a later declaration moves nothing", `z: probe.#Echo, a: probe.#Echo, z: $params: text: "x"`, "z=x a"},
		{
			"loops go item by item, between their neighbours",
			`for n in parameter.names {"b\(n)": probe.#Echo, "a\(n)": probe.#Echo}, m: probe.#Echo, for n in parameter.names {(n): probe.#Echo}`,
			"bz az by ay m z y",
		},
		{
			"a loop keeps its order while results come in",
			`s: {r: probe.#Echo, for n in ["z", "y", "x"] {(n): {e: probe.#Echo, f: probe.#Flat & {text: e.$returns.text}}}, q: probe.#Echo}`,
			"s.r s.z.e s.z.f=! s.y.e s.y.f=! s.x.e s.x.f=! s.q",
		},
		{"a definition keeps its own order", `p: probe.#Pair & {second: $params: text: "1"}`, "p.second=1 p.first=1!2"},
		{
			"a result brings forth a call at an earlier place",
			`early: {if z.$returns.text == "!" {x: probe.#Echo}}, z: probe.#Echo, last: probe.#Echo`, "z early.x last",
		},
		{"a result takes a later call away", "r: probe.#Flat, if r.out == _|_ {gone: probe.#Echo}, last: probe.#Echo", "r last"},
		{"a guard that stays open yields nothing", "if context.missing {never: probe.#Echo}, a: probe.#Echo", "a"},
		{"results reach hidden fields and lists", `_h: probe.#Echo, l: [probe.#Flat], a: probe.#Flat & {text: _h.$returns.text + l[0].out}`, "_h l[0] a=!!"},
		{"a call written by hand", `a: probe.#Echo, h: {#do: "flat", #provider: "probe", text: "x"}`, "a h=x"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := newProbe()
			if err := p.start(t, test.source).Run(t.Context(), nil); err != nil {
				t.Fatal(err)
			}
			if got := strings.Join(p.calls, " "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestErrorsNameTheirPlace(t *testing.T) {
	for _, test := range []struct {
		source, want, calls string
		permanent           bool
	}{
		{"a: probe.#Echo, b: probe.#Missing", "b: function missing not found in provider probe", "a", true},
		{`a: probe.#Echo, b: {#do: "x", #provider: "other"}`, "b: provider other not found", "a", true},
		{"a: probe.#Echo, b: probe.#Ecko", `package "test/probe" has no #Ecko`, "", true},
		{"a: probe.#Echo, b: 1 & 2", "b: conflicting values", "", true},
		{"a: probe.#Echo, b: a.$returns.text & 2", "b: conflicting values", "a", false},
		{`a: probe.#Echo & {$returns: text: "other"}`, "a.$returns.text: conflicting values", "a", false},
		{"a: probe.#Flat & {text: b.out}, b: probe.#Flat", "undefined field: out", "", false},
		{"a: probe.#Panic", "a: panic: boom", "", false},
	} {
		p := newProbe()
		err := p.start(t, test.source).Run(t.Context(), nil)
		if err == nil || !strings.Contains(err.Error(), test.want) || providers.IsPermanent(err) != test.permanent || strings.Join(p.calls, " ") != test.calls {
			t.Errorf("%s: got %v (permanent: %t) after %q", test.source, err, providers.IsPermanent(err), p.calls)
		}
	}
}

func TestResultsAreFilledInOnlyWhenRead(t *testing.T) {
	evaluation := newProbe().start(t, "a: probe.#Echo, alias: a.$returns.text, other: 1")
	if err := evaluation.Run(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	alias := cue.ParsePath("alias")
	if evaluation.Fields("other").LookupPath(alias).IsConcrete() {
		t.Error("the template was evaluated again for a result that nothing had read")
	}
	if got, err := evaluation.Fields("alias").LookupPath(alias).String(); got != "!" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNoCallFollowsCancellation(t *testing.T) {
	p := newProbe()
	ctx, cancel := context.WithCancel(t.Context())
	p.set[0].Functions["flat"] = providers.Function{Run: func(context.Context, providers.Call) (any, error) { cancel(); return nil, nil }}
	err := p.start(t, "a: probe.#Flat, b: probe.#Echo").Run(ctx, nil)
	if !errors.Is(err, context.Canceled) || p.calls != nil {
		t.Errorf("got %v after %q", err, p.calls)
	}
}

func TestCallsAreBounded(t *testing.T) {
	p := newProbe()
	digits := "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]"
	source := "a: probe.#Echo, let d = " + digits + `, l: [for _ in d for _ in d for _ in d for _ in d {#do: "flat", #provider: "probe"}]`
	err := p.start(t, source).Run(t.Context(), nil)
	if !providers.IsPermanent(err) || len(p.calls) != providers.MaxCalls {
		t.Errorf("got %v after %d calls", err, len(p.calls))
	}
}

func TestTheFirstProviderOfANameCounts(t *testing.T) {
	p, impostor := newProbe(), newProbe()
	p.set = append(p.set, impostor.set...)
	if err := p.start(t, "a: probe.#Echo").Run(t.Context(), nil); err != nil || len(p.calls) != 1 || impostor.calls != nil {
		t.Errorf("got %v, with calls %q and %q", err, p.calls, impostor.calls)
	}
}

func TestResolveServesRendering(t *testing.T) {
	p := newProbe()
	template, err := p.compiler.Compile(preamble + "e: probe.#Echo & {$params: text: context.name}, output: name: e.$returns.text")
	if err != nil {
		t.Fatal(err)
	}
	value, err := p.set.Resolve(t.Context(), template.Fill(nil, map[string]any{"name": "shop"}), template.File)
	if err != nil {
		t.Fatal(err)
	}
	output, err := cuevalue.Tree(value.LookupPath(cue.ParsePath("output")))
	if err != nil {
		t.Fatal(err)
	}
	steptest.Equal(t, output, "name: shop!")
}
