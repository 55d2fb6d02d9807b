package definitions_test

import (
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/definitions"
)

func TestRepeatIsBounded(t *testing.T) {
	const tooLong = "the result of Repeat would be longer than the limit"
	for source, want := range map[string]string{
		`import "strings"` + "\n" + `out: strings.Repeat("ab", parameter.two)`:                              `"abab"`,
		`import "strings"` + "\n" + `len: 1, error: 2, out: strings.Repeat(*"a" | string, 1+parameter.two)`: `"aaa"`,
		`import "list"` + "\n" + `out: list.Repeat([for i in [1, 2] {i}], parameter.two)`:                   `[1,2,1,2]`,
		`import "strings"` + "\n" + `out: strings.Repeat(strings.Repeat("x", 1000000), 1000000)`:            tooLong,
		`import s "strings"` + "\n" + `out: s.Repeat(s.Repeat("x", 1000000), 500000*parameter.two)`:         tooLong,
		`import "list"` + "\n" + `out: list.Repeat(list.Repeat([0], 1000), 1000000)`:                        tooLong,
		`out: [0] * 1000 * 1000000`: tooLong,
	} {
		template := compile(t, definitions.NewCompiler(nil), source)
		if got := out(template.Fill(map[string]any{"two": int64(2)}, nil)); !strings.Contains(got, want) {
			t.Errorf("%s: got %.200s, want %s", source, got, want)
		}
	}
}
