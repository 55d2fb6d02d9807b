package definitions_test

import (
	"fmt"
	"testing"

	"github.com/lateen-dev/lateen/definitions"
)

// The wanted values are those of CUE v0.14.
func TestAFieldMissingFromADisjunctionOverrulesADefault(t *testing.T) {
	for _, declaration := range []string{
		`m: *{} | {...}, m: parameter`,
		`m: *null | {absent?: int, given: int}, m: parameter`,
		`m: {{given: 1} | {given: 2}}, m: parameter`,
		`#M: {given: 1, ...} | {given: 2, ...}, m: #M & parameter`,
		`n: *{} | {...}, n: parameter, m: n`,
		`n: *{} | {...}, n: parameter, let m = n`,
		`n: o: *{} | {...}, n: o: parameter, m: n["o"]`,
		`l: [...({given: 1} | {given: 2})], l: [parameter], m: l[0]`,
		`l: [string]: {given: 1} | {given: 2}, l: one: parameter, m: [for item in l {item}][0]`,
	} {
		for use, want := range map[string]string{
			`out: *false | bool, out: m.absent == _|_`:                                           `true`,
			`out: *true | bool, out: _|_ != (m["absent"])`:                                       `false`,
			`out: *true | bool, out: m.given == _|_`:                                             `false`,
			`out: *false | bool, out: lacks, lacks: m.absent == _|_`:                             `true`,
			`out: *false | bool, if m.absent == _|_ {out: true}`:                                 `true`,
			`out: *[] | [...int], out: [for each in [m] if each.absent == _|_ {1}]`:              `[1]`,
			`out: *[] | [...], if true {out: [for k in ["given", "absent"] if m[k] == _|_ {k}]}`: `["absent"]`,
		} {
			for _, order := range []string{"%[1]s, %[2]s", "%[2]s, %[1]s"} {
				source := fmt.Sprintf(order, declaration, use)
				if got := out(compile(t, definitions.NewCompiler(nil), source).Fill(tree(t, `{"given": 1}`), nil)); got != want {
					t.Errorf("%s:\n got %s\nwant %s", source, got, want)
				}
			}
		}
	}
}
