package reference_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/reference"
)

func compile(t *testing.T, parameter string) (*definitions.Definition, *definitions.Template) {
	t.Helper()
	definition, err := definitions.ParseCUE("x.cue", []byte("import \"example.com/shared\"\nx: type: \"trait\"\ntemplate: parameter: {\n"+parameter+"\n}"))
	if err != nil {
		t.Fatal(err)
	}
	shared := definitions.Package{Path: "example.com/shared", Source: "package shared\n#Port: {\n// +usage=Its number\nport: int}"}
	template, err := definitions.NewCompiler([]definitions.Package{shared}).CompileDefinition(definition)
	if err != nil {
		t.Fatal(err)
	}
	return definition, template
}

func TestParameters(t *testing.T) {
	_, template := compile(t, `
		mode: *"fast" | "slow"
		// +usage=The image
		image: string
		namespace: *context.namespace | string
		ports: [...shared.#Port]
		env?: [string]: string
		url: {value: string} | {secret: string}
		// +ignore
		own?: int`)
	want := []reference.Parameter{
		{Path: "image", Type: "string", Default: "required", Usage: "The image"},
		{Path: "url", Type: "object", Default: "required"},
		{Path: "url.secret", Type: "string"},
		{Path: "url.value", Type: "string"},
		{Path: "env", Type: "map of string"},
		{Path: "mode", Type: `"fast" | "slow"`, Default: `"fast"`},
		{Path: "namespace", Type: "string"},
		{Path: "ports", Type: "list of object"},
		{Path: "ports[].port", Type: "integer", Default: "required", Usage: "Its number"},
	}
	if diff := cmp.Diff(want, reference.Parameters(template.OpenAPI())); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestTheSchemaAcceptsWhatTheTemplateDoes(t *testing.T) {
	got, err := json.Marshal(reference.SchemaOf(compile(t, "n: *1 | int, label?: string | null, main: shared.#Port")))
	const want = `{"$schema":"https://json-schema.org/draft/2020-12/schema","title":"x","type":"object","required":["main"],"properties":{` +
		`"label":{"title":"label"},"main":{"title":"main","type":"object","required":["port"],"properties":{"port":{"title":"port","description":"Its number","type":"integer"}}},` +
		`"n":{"title":"n","type":"integer","default":1}}}`
	if err != nil || string(got) != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
}
