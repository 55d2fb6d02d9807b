package definitions_test

import (
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/definitions"
)

func TestRepeatIsBounded(t *testing.T) {
	const tooLong = "the repetition would be longer than the limit"
	for source, want := range map[string]string{
		`import "strings"` + "\n" + `out: strings.Repeat("ab", parameter.two)`:                              `"abab"`,
		`import "strings"` + "\n" + `len: 1, error: 2, out: strings.Repeat(*"a" | string, 1+parameter.two)`: `"aaa"`,
		`import "list"` + "\n" + `out: list.Repeat([for i in [1, 2] {i}], parameter.two)`:                   `[1,2,1,2]`,
		`import "strings"` + "\n" + `out: strings.Repeat(strings.Repeat("x", 1000000), 1000000)`:            tooLong,
		`import s "strings"` + "\n" + `out: s.Repeat(s.Repeat("x", 1000000), 500000*parameter.two)`:         tooLong,
		`import "list"` + "\n" + `out: list.Repeat(list.Repeat([0], 1000), 1000000)`:                        tooLong,
		`out: [0] * 1000 * 1000000`:                     tooLong,
		`out: "x" * 1000000 * 1000000`:                  tooLong,
		`out: 500000 * parameter.two * ('x' * 1000000)`: tooLong,
		`out: ["ab" * parameter.two, 2 * "a", parameter.two * 100000000, 1.5 * parameter.two]`:                   `["abab","aa",200000000,3]`,
		`import "strings"` + "\n" + `out: strings.Repeat({let a = "a", b: a}.b, parameter.two)`:                  `"aa"`,
		`import "strings"` + "\n" + `n: int, out: [strings.Repeat("a", n) != _|_, "a" * n != _|_, n * 2 != _|_]`: `[false,false,false]`,
	} {
		template := compile(t, definitions.NewCompiler(nil), source)
		if got := out(template.Fill(map[string]any{"two": int64(2)}, nil)); !strings.Contains(got, want) {
			t.Errorf("%s: got %.200s, want %s", source, got, want)
		}
	}
}
