package vet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/vet"
	"github.com/lateen-dev/lateen/providers/standard"
)

var compiler = definitions.NewCompiler(standard.Packages())

// faults vets a definition whose template starts on line 4.
func faults(t *testing.T, header, template string) string {
	t.Helper()
	var imports []string
	for _, pkg := range []string{"builtin", "http", "kube", "op"} {
		if strings.Contains(template, pkg+".#") {
			imports = append(imports, `"vela/`+pkg+`"`)
		}
	}
	definition, err := definitions.ParseCUE("x.cue", fmt.Appendf(nil, "import (%s)\nx: {%s}\ntemplate: {\n%s\n}", strings.Join(imports, ", "), header, template))
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, fault := range vet.Definition(compiler, nil, definition) {
		lines = append(lines, fault.Error())
	}
	return strings.Join(lines, "\n")
}

func TestSteps(t *testing.T) {
	const (
		get   = `b: http.#HTTPGet & {$params: url: "u"}`
		reads = `a: http.#HTTPGet & {$params: url: b.$returns.body}`
		late  = "a: reads the result of b, which is called after it; calls are made in the order written"
	)
	for template, want := range map[string]string{
		`a: http.#HTTPGet & {$params: ulr: "u"}`:                                      `x.cue:4: a.$params.ulr: http.#HTTPGet has no such argument; did you mean "url"?`,
		`a: http.#HTTPGet & {$params: request: headers: {}}`:                          `x.cue:4: a.$params.request.headers: http.#HTTPGet has no such argument; did you mean "header"?`,
		`a: http.#HTTPGet & {$params: request: headersFromSecret: [{zzz: 1}]}`:        "x.cue:4: a.$params.request.headersFromSecret.*.zzz: http.#HTTPGet has no such argument",
		"a: http.#HTTPGet\nif parameter.x {a: $params: zzz: 1}":                       "x.cue:5: a.$params.zzz: http.#HTTPGet has no such argument",
		`for i in parameter.x {(i): {kube.#Read, $params: zzz: 1}}`:                   "x.cue:4: *.$params.zzz: kube.#Read has no such argument",
		`a: http.#HTTPGet & {url: "u"}`:                                               "x.cue:4: a.url: http.#HTTPGet takes this argument inside $params",
		`a: op.#HTTPGet & {$params: url: "u"}`:                                        "x.cue:4: a.$params: op.#HTTPGet takes its arguments as plain fields",
		`a: op.#Apply & {value: {}, clustr: "c"}`:                                     `x.cue:4: a.clustr: op.#Apply has no such argument; did you mean "cluster"?`,
		`a: op.#ConditionalWait & {contnue: true}`:                                    `x.cue:4: a.contnue: op.#ConditionalWait has no such argument; did you mean "continue"?`,
		`a: http.#HTTPGett`:                                                           `x.cue:4: a: vela/http has no #HTTPGett; did you mean "#HTTPGet"?`,
		`a: nowhere`:                                                                  `x.cue:4: a: reference "nowhere" not found`,
		`a: kube.#Apply & {$params: value: {anything: 1}}`:                            "",
		`a: http.#HTTPGet & {host: "h", $params: {url: host, request: header: X: 1}}`: "",
		`a: op.#HTTPGet & {url: "u", response: body: string}`:                         "",

		reads + "\n" + get: "x.cue:4: " + late,
		"a: http.#HTTPGet & {$params: url: via}\n" + get + "\nvia: b.$returns.body":                   "x.cue:4: " + late,
		"if parameter.x {" + reads + "}\n" + get:                                                      "x.cue:4: " + late,
		get + "\n" + reads + " @step(1)":                                                              "x.cue:5: " + late,
		"a: op.#ConditionalWait & {continue: b.value.status.ready}\nb: op.#Read & {value: kind: 'k'}": "x.cue:4: " + late,
		get + "\n" + reads:                                                                    "",
		reads + "\n" + get + " @step(1)":                                                      "",
		"a: http.#HTTPGet & {$params: url: b.$params.url}\n" + get:                            "",
		"if b.$returns.statusCode == 200 {" + reads + "}\n" + get:                             "",
		"a: http.#HTTPGet & {$params: url: b.$returns.body, " + get + "}":                     "",
		"if parameter.x {a: http.#HTTPGet}\nif !parameter.x {\n" + get + "\n" + reads + "\n}": "",
	} {
		if got := faults(t, `type: "workflow-step"`, template); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", template, got, want)
		}
	}
}

func TestComponents(t *testing.T) {
	got := faults(t, `type: "component", attributes: status: healthPolicy: "isHealth: ready"`, "wait: builtin.#ConditionalWait")
	want := "x.cue: attributes.status.healthPolicy: line 1: isHealth: reference \"ready\" not found\nx.cue:4: wait: a component cannot call builtin.#ConditionalWait"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
