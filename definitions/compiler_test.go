package definitions_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"

	"cuelang.org/go/cue"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/cuevalue"
)

func tree(t testing.TB, text string) map[string]any {
	t.Helper()
	var parsed map[string]any
	if err := kjson.Unmarshal([]byte(text), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

func compile(t testing.TB, compiler *definitions.Compiler, source string) *definitions.Template {
	t.Helper()
	template, err := compiler.Compile(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return template
}

// out returns the field `out` of a filled template as JSON, or the error.
func out(filled cue.Value) string {
	result, err := cuevalue.Tree(filled.LookupPath(cue.ParsePath("out")))
	if err != nil {
		return err.Error()
	}
	text, _ := json.Marshal(result)
	return string(text)
}

func TestOldIdioms(t *testing.T) {
	parameter := tree(t, `{"l": [1], "m": [2, 3], "n": 2, "s": "a"}`)
	for source, want := range map[string]string{
		`out: [0] + parameter.l`:                                             `[0,1]`,
		`out: parameter.l + parameter.m`:                                     `[1,2,3]`,
		`out: parameter.l + parameter.m + parameter.l + [4]`:                 `[1,2,3,1,4]`,
		`out: [for x in parameter.m {x * x}] + [for x in parameter.l {x+x}]`: `[4,9,2]`,
		`a: *[7] | [...int], b: [...int], out: a + b + a`:                    `[7,7]`,
		`a: [{x: *1 | int}], out: a + a`:                                     `[{"x":1},{"x":1}]`,
		`let a = parameter.l, out: {result: a + a}`:                          `{"result":[1,1]}`,
		`list: [1], out: list + list`:                                        `[1,1]`,
		"import \"list\"\nout: list.Sum(parameter.l + parameter.m)":          `6`,
		`out: [0] * parameter.n`:                                             `[0,0]`,
		`out: parameter.l * parameter.n`:                                     `[1,1]`,
		`out: 2 * parameter.m`:                                               `[2,3,2,3]`,
		`out: parameter.n * parameter.n + parameter.n`:                       `6`,
		`out: parameter.s + parameter.s * 2 + "b"`:                           `"aaab"`,
		`out: "\(len(parameter.l + parameter.m))"`:                           `"3"`,
		`out: *(parameter.absent + parameter.s) | "fallback"`:                `"fallback"`,
		`out: (parameter.absent + parameter.s) != _|_`:                       `false`,
		`out: [1 + 7 div parameter.n * 2, -7 mod 2, -7 quo 2, -7 rem 2]`:     `[7,1,-3,-1]`,
		`div: 1, out: div`:                                                   `1`,
		`error: "x", out: {error: "y", inner: error, given: "\(error)!"}`:    `{"error":"y","given":"y!","inner":"y"}`,
		`r: {error?: string}, out: r.error == _|_`:                           `true`,
	} {
		if got := out(compile(t, definitions.NewCompiler(nil), source).Fill(parameter, nil)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestCompileErrors(t *testing.T) {
	compiler := definitions.NewCompiler([]definitions.Package{
		{Path: "ext/broken", Source: "package broken\n\n#A: nope"},
		{Path: "ext/loop", Source: "package loop\nimport l \"ext/loop\"\n#A: l.#A"},
	})
	for source, want := range map[string]string{
		"import \"strings\"\nout: 1":             `line 1: imported and not used: "strings"`,
		"a: 1\nout: nope":                        `line 2: out: reference "nope" not found`,
		"a: 1\n\nout: {":                         `line 3: expected '}', found 'EOF'`,
		"import \"ext/nope\"\nout: nope.a":       `line 1: builtin package "ext/nope" undefined`,
		"import \"ext/broken\"\nout: broken.#A":  `line 1: package "ext/broken": ext/broken:3: #A: reference "nope" not found`,
		"import \"ext/loop\"\nout: loop.#A":      `imports itself`,
		"import \"vela/helm\"\nout: helm.#Chart": `line 1: package "vela/helm" is not supported yet; render the chart`,
	} {
		if _, err := compiler.Compile(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", source, err, want)
		}
	}
}

func TestAnErrorUnderDefaultsIsNoCompileError(t *testing.T) {
	template := compile(t, definitions.NewCompiler(nil), `parameter: n: *0 | int, out: div(6, parameter.n)`)
	if got := out(template.Fill(tree(t, `{"n": 2}`), nil)); got != "3" {
		t.Errorf("got %s", got)
	}
}

func TestPackages(t *testing.T) {
	compiler := definitions.NewCompiler([]definitions.Package{
		{Path: "vela/outer", Source: "package outer\nimport \"ext/inner\"\n#N: inner.#N + 1"},
		{Path: "vela/unused", Source: "not { CUE"},
	})
	inner := func(n int) []definitions.Package {
		return []definitions.Package{{Path: "ext/inner", Files: map[string]string{
			"a.cue": "package inner\n#N: #M", "b.cue": fmt.Sprint("package inner\n#M: ", n),
		}}}
	}
	const source = "import \"vela/outer\"\nout: outer.#N"
	plain := compile(t, compiler, "import \"strings\"\nout: strings.ToUpper(\"a\")")
	if _, err := compiler.Compile(source); err == nil {
		t.Fatal("compiled without ext/inner")
	}
	for _, n := range []int{1, 5} {
		compiler.SetExternal(inner(n))
		template := compile(t, compiler, source)
		if got := out(template.Fill(nil, nil)); got != fmt.Sprint(n+1) {
			t.Errorf("got %s with an inner value of %d", got, n)
		}
		if !template.Imports("ext/inner") || !template.UsesPackages() || template.Imports("vela/unused") {
			t.Error("wrong imports")
		}
		if compiler.SetExternal(inner(n)); compile(t, compiler, source) != template {
			t.Error("compiled again though no package changed")
		}
	}
	if plain.UsesPackages() || compile(t, compiler, "import \"strings\"\nout: strings.ToUpper(\"a\")") != plain {
		t.Error("a template that imports no package was affected")
	}
}

func TestConcurrentUse(t *testing.T) {
	compiler := definitions.NewCompiler([]definitions.Package{{Path: "vela/m", Source: "package m\n#Twice: {n: int, out: n * 2}"}})
	var group sync.WaitGroup
	for i := range 64 {
		group.Go(func() {
			template, err := compiler.Compile(fmt.Sprintf("import \"vela/m\"\nid: %d\nout: (m.#Twice & {n: parameter.n}).out", i%4))
			if err != nil {
				t.Error(err)
			} else if got := out(template.Fill(map[string]any{"n": i}, nil)); got != fmt.Sprint(2*i) {
				t.Errorf("twice %d is %s", i, got)
			}
		})
	}
	group.Wait()
}

func TestNeededContext(t *testing.T) {
	const all = `{"name": "n", "output": {"spec": {"a": 1, "b": [2]}, "status": 3}}`
	for source, want := range map[string]string{
		`out: 1`: `{}`,
		`context: name: string, out: context.name`:    `{"name": "n"}`,
		`out: "\(context["name"])", b: context.other`: `{"name": "n"}`,
		`out: context.output.spec.b[0]`:               `{"output": {"spec": {"b": [2]}}}`,
		`out: {(context.name): 1}`:                    `{"name": "n"}`,
		`out: {a: 1}[context.name]`:                   `{"name": "n"}`,
		`out: {context: 1}, x: out.context`:           `{}`,
		`let o = context.output.spec, out: o.a`:       `{"output": {"spec": {"a": 1, "b": [2]}}}`,
		`out: [for k, _ in context {k}]`:              all,
		`k: "name", out: context[k]`:                  all,
		`C=context: _, out: C.name`:                   all,
		`context: {name: _, b: name}, out: context.b`: all,
	} {
		template := compile(t, definitions.NewCompiler(nil), source)
		if got := template.Needed(tree(t, all)); !reflect.DeepEqual(got, tree(t, want)) {
			t.Errorf("%s: needs %v, want %s", source, got, want)
		}
		if got := template.ReadsContext("output", "status"); got != (want == all) {
			t.Errorf("%s: reads output.status: %t", source, got)
		}
	}
}

const parameters = `
#Port: {port: int & >0, protocol: *"TCP" | "UDP"}
parameter: {
	image:    string
	unused:   string
	replicas: *1 | int
	ports?: [...#Port]
	args: *null | [...string]
	labels?: [string]: string
	extra?: {known: int, ...}
	probe?: {path: string, delay: *1 | int}
	mode: *"a" | "b"
	if parameter.mode == "b" {depth?: int}
}
out: [parameter.image, parameter.ports, parameter.undeclared]`

func TestCheckParameter(t *testing.T) {
	template := compile(t, definitions.NewCompiler(nil), parameters)
	for given, want := range map[string]string{
		`{"image": "i"}`:                ``,
		`{}`:                            `parameter image: a value is required (string)`,
		`{"image": "i", "ports": [{}]}`: `parameter ports[0].port: a value is required (int >0)`,
		`{"replicas": "two"}`:           `parameter replicas: expected int, got "two"`,
		`{"image": null}`:               `parameter image: expected string, got null`,
		`{"ports": {}}`:                 `parameter ports: expected a list, got an object`,
		`{"ports": [{"port": -1}]}`:     `parameter ports[0].port: expected int >0, got -1`,
		`{"ports": [{"port": 1, "protocol": "HTTP"}]}`:  `parameter ports[0].protocol: expected "TCP" or "UDP", got "HTTP"`,
		`{"ports": [{"port": 1, "protocols": "TCP"}]}`:  `parameter ports[0].protocols: not allowed here; did you mean "protocol"?`,
		`{"args": ["a", 1]}`:                            `parameter args[1]: expected string, got 1`,
		`{"labels": {"a.b/c": true}}`:                   `parameter labels."a.b/c": expected string, got true`,
		`{"image": "i", "mode": "b", "depth": "large"}`: `parameter depth: expected int, got "large"`,
	} {
		parameter := tree(t, given)
		err := template.CheckParameter(template.Fill(parameter, nil), parameter)
		if (err == nil) != (want == "") || err != nil && err.Error() != want {
			t.Errorf("%s:\n got %v\nwant %s", given, err, want)
		}
		if errors.Is(err, definitions.ErrMissingParameter) != strings.Contains(want, "required") {
			t.Errorf("%s: a missing value is not told from a wrong one", given)
		}
	}
}

func TestUnknownProperties(t *testing.T) {
	got := compile(t, definitions.NewCompiler(nil), parameters).UnknownProperties(tree(t, `{
		"image": "i", "replica": 2, "depth": 1, "undeclared": {"a": 1}, "labels": {"a": "b"}, "extra": {"more": 1},
		"probe": {"path": "/", "timeout": 1}, "ports": [{"port": 1}, {"zzz": 1}]}`))
	want := []string{
		`unknown property ports[1].zzz`,
		`unknown property probe.timeout`,
		`unknown property replica; did you mean "replicas"?`,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
	if got := compile(t, definitions.NewCompiler(nil), `out: parameter`).UnknownProperties(tree(t, `{"a": 1}`)); got != nil {
		t.Errorf("a template without a schema warns: %q", got)
	}
}
