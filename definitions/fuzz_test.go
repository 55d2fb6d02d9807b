package definitions_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/definitions"
)

// A fault in a file names that file, and no line beyond its end.
func FuzzParseCUE(f *testing.F) {
	f.Add("a: {type: \"trait\"}\ntemplate: {patch: {}}")
	f.Add("\ufeffimport \"strings\"\r\n\"a-b\": type: \"component\"\r\ntemplate: output: strings.ToUpper(\"x\")\r\ntemplate: parameter: {}")
	f.Add("a: {\n\ttype: \"component\"\n\tattributes: status: healthPolicy: {\n\t\tisHealth: true // ok\n\t}\n}\ntemplate: {\n\tx: \"\"\"\n\t\ta\n\t\t\"\"\"\n}")
	f.Add("a: type: \"workflow-step\", template: {x: 7 div 2, y: [1] + [2]}")
	f.Add("template: {")
	f.Fuzz(func(t *testing.T, source string) {
		definition, err := definitions.ParseCUE("a.cue", []byte(source))
		if err == nil && definition.Name != "" {
			return
		}
		if fault, ok := errors.AsType[*definitions.SourceError](err); !ok || fault.File != "a.cue" || fault.Line > 1+strings.Count(source, "\n") {
			t.Fatalf("got %#v", err)
		}
	})
}

// Old idioms are rewritten without a panic, and what does not compile has a place.
func FuzzLegacyText(f *testing.F) {
	for _, seed := range []string{"[A=0]", "a: 7 div 2 mod 3", "a: b quo\n2, b: 1 rem", "a: [1] + b, b: 2 * [0]", "a: \"\"\"\n  x\n\t\"\"\"", `a: "\(1 div 1) div"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, err := definitions.NewCompiler(nil).Compile(source)
		if _, placed := errors.AsType[*definitions.SourceError](err); err != nil && !placed {
			t.Fatalf("got %#v", err)
		}
	})
}

// The rewritten operators keep their precedence and their values.
func FuzzLegacyArithmetic(f *testing.F) {
	f.Add(uint8(7), uint8(2), uint8(3))
	f.Add(uint8(0), uint8(255), uint8(0))
	f.Fuzz(func(t *testing.T, a, b, c uint8) {
		x, y, z := int(a), int(b)+1, int(c)
		source := fmt.Sprintf("x: %d, y: %d, z: %d, l: [x], out: [z + x div y * z, x * z mod y, len(l * z + l)]", x, y, z)
		want := fmt.Sprintf("[%d,%d,%d]", z+x/y*z, x*z%y, z+1)
		if got := out(compile(t, definitions.NewCompiler(nil), source).Fill(nil, nil)); got != want {
			t.Fatalf("%s: got %s, want %s", source, got, want)
		}
	})
}

func TestNestingIsLimited(t *testing.T) {
	_, err := definitions.NewCompiler(nil).Compile("a: " + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000))
	if want := "line 1: expression exceeds maximum nesting depth of 10000"; fmt.Sprint(err) != want {
		t.Errorf("got %.200v, want %s", err, want)
	}
}
