package definitions_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"github.com/lateen-dev/lateen/definitions"
)

func openAPI(t *testing.T, source string) []byte {
	t.Helper()
	text, err := json.Marshal(compile(t, definitions.NewCompiler(nil), source).OpenAPI())
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestOpenAPI(t *testing.T) {
	got := openAPI(t, `
#Node: {weight: number, children?: [...#Node]}
parameter: {
	// +usage=The image
	// +short=i
	// +immutable
	image: string
	// How many.
	count: *-1 | int
	mode: *"a" | "b"
	if mode == "b" {depth: uint8}
	args: *["x"] | null | [...string]
	name?: *context.name | string
	labels?: [string]: bool
	port?: int | string
	tree?: #Node
	_hidden: 1
}`)
	want := decode[any](t, `
type: object
required: [image, count, mode, args]
properties:
  image: {title: image, type: string, description: The image, x-immutable: true}
  count: {title: count, type: integer, description: How many., default: -1}
  mode: {title: mode, type: string, default: a, enum: [a, b]}
  depth: {title: depth, type: integer}
  args: {title: args, type: array, default: [x], items: {type: string}}
  name: {title: name, type: string}
  labels: {title: labels, type: object, additionalProperties: {type: boolean}}
  port: {title: port}
  tree:
    title: tree
    type: object
    required: [weight]
    properties:
      weight: {title: weight, type: number}
      children: {title: children, type: array, items: {type: object}}
`)
	if !reflect.DeepEqual(decode[any](t, string(got)), want) {
		t.Errorf("got %s", got)
	}
	if got := openAPI(t, "out: 1"); string(got) != `{"type":"object"}` {
		t.Errorf("without parameters: %s", got)
	}
}

func TestOpenAPIIsBounded(t *testing.T) {
	source := "parameter: #L0\n#L14: int\n"
	for i := range 14 {
		source += fmt.Sprintf("#L%d: {a?: #L%d, b?: #L%[2]d}\n", i, i+1)
	}
	if size := len(openAPI(t, source)); size > 300<<10 {
		t.Errorf("the schema has %d bytes", size)
	}
}
