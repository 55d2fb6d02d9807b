package definitions_test

import (
	"fmt"
	"reflect"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
)

func parse(t *testing.T, text string) *definitions.Definition {
	t.Helper()
	def, err := definitions.ParseCUE("x.cue", []byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return def
}

func decode[T any](t *testing.T, text string) *T {
	t.Helper()
	object := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestAFileBecomesAResource(t *testing.T) {
	def := parse(t, "\ufeff"+`import (
	"list"
	text "strings"
)

"run-as": {
	type: "trait"
	description: "Sets the user"
	alias: "user"
	labels: {"ui-hidden": "true", "addons.oam.dev/name": "a"}
	attributes: {
		stage: "PreDispatch"
		version: "1.2.0"
		status: {
			healthPolicy: {isHealth: list.Contains([1], 1)}
			customStatus: "message: \"up\""
		}
	}
}
template: {`+"\r\n"+`	// +usage=Kept
	parameter: uid: text.MinRunes(1)
}`)
	want := decode[v1beta1.TraitDefinition](t, `
apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
metadata:
  name: run-as
  labels: {custom.definition.oam.dev/ui-hidden: "true", addons.oam.dev/name: a}
  annotations: {definition.oam.dev/description: Sets the user, definition.oam.dev/alias: user}
spec:
  stage: PreDispatch
  version: 1.2.0
  status:
    healthPolicy: |
      import "list"
      isHealth: list.Contains([1], 1)
    customStatus: 'message: "up"'
  schematic:
    cue:
      template: |
        import text "strings"
        // +usage=Kept
        parameter: uid: text.MinRunes(1)
`)
	if !reflect.DeepEqual(def.Object, want) || def.Type != v1beta1.TraitType || def.Version() != "1.2.0" {
		text, _ := yaml.Marshal(def.Object)
		t.Errorf("got a %s:\n%s", def.Type, text)
	}
}

func TestATemplateWithoutBracesIsCutWhole(t *testing.T) {
	for _, body := range []string{`a: 1`, `a: b: {c: 1}`, `a: b == _|_`, `a: 7 div 2`, `a: (7 mod 2)`, `a: "\(1)"`, `a: [1, ...]`} {
		if got := parse(t, "template: "+body+" // Not this.\nx: type: \"policy\"").Source; got != body+"\n" {
			t.Errorf("got %q, want %q", got, body)
		}
	}
}

func TestAMultilineStringMayCloseOnItsLastLine(t *testing.T) {
	def := parse(t, "x: type: \"policy\"\ntemplate: out: \"\"\"\nline\"\"\"\n")
	if got := out(compile(t, definitions.NewCompiler(nil), def.Source).Fill(nil, nil)); got != `"line"` {
		t.Errorf("got %s", got)
	}
}

func TestFilesThatAreRefused(t *testing.T) {
	const template = "\ntemplate: {}"
	for text, want := range map[string]string{
		``:                                `x.cue: no header, such as "my-trait": {type: "trait"}`,
		`x: type: "trait"`:                `x.cue: definition "x" has no template`,
		"x: type: \"trait\"\ntemplate: {": `x.cue:2: expected '}', found 'EOF'`,
		"x: type: \"trait\"\ntemplate: 1": `x.cue:2: "template" must be a struct`,
		"x: {}\ny: {}" + template:         `x.cue:2: a file holds one definition, but "y" follows "x"`,
		`x: type: "addon"` + template:     `x.cue:1: type: expected component, trait, policy, workflow-step or workload, got "addon"`,
		`x: {type: "trait", attributes: no: 1}` + template: `x.cue:1: attributes: unknown field "no"`,
	} {
		if _, err := definitions.ParseCUE("x.cue", []byte(text)); fmt.Sprint(err) != want {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestCompileErrorsGiveTheLineInTheFile(t *testing.T) {
	for body, want := range map[string]string{
		"a: strings.ToUpper(\"a\")\nb: nope": `x.cue:7: b: reference "nope" not found`,
		"a: 1":                               `x.cue:2: imported and not used: "strings"`,
	} {
		def := parse(t, "// A comment.\nimport \"strings\"\n\nx: type: \"trait\"\ntemplate: {\n"+body+"\n}")
		if _, err := definitions.NewCompiler(nil).CompileDefinition(def); fmt.Sprint(err) != want {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestTheHashCoversOnlyTheSpec(t *testing.T) {
	hash := func(text string) string { return fromObject[v1beta1.TraitDefinition](t, text).Hash }
	plain := hash(`{spec: {stage: PreDispatch}}`)
	if plain != hash(`{metadata: {name: b, labels: {a: b}}, spec: {stage: PreDispatch}, status: {configMapRef: c}}`) || plain == hash(`{}`) {
		t.Error("the hash does not identify the spec")
	}
}

func TestATemplateInTheExtension(t *testing.T) {
	if got := fromObject[v1beta1.WorkloadDefinition](t, `{spec: {extension: {template: "a: 1"}}}`).Source; got != "a: 1" {
		t.Errorf("got %q", got)
	}
}
