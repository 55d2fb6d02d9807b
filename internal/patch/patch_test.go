package patch_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"

	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/internal/patch"
)

// directives spells out the marks with which the tables stay on one line.
var directives = strings.NewReplacer(
	"<key ", "\n// +patchKey=", "<strategy ", "\n// +patchStrategy=", "><key ", "\n// +patchKey=", "> ", "\n",
)

// compile returns the field x of source.
func compile(t *testing.T, source string) cue.Value {
	t.Helper()
	value := cuecontext.New().CompileString(directives.Replace(source))
	if err := value.Err(); err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return value.LookupPath(cue.ParsePath("x"))
}

// outcome applies the patches in turn, and returns the result as JSON, or the error.
func outcome(t *testing.T, base string, patches ...string) string {
	t.Helper()
	doc, err := patch.Read(compile(t, base))
	for _, change := range patches {
		if err == nil {
			err = doc.Apply(compile(t, change))
		}
	}
	var tree any
	if err == nil {
		tree, err = doc.Tree()
	}
	if err != nil {
		return err.Error()
	}
	text, _ := json.Marshal(tree)
	return strings.ReplaceAll(string(text), `"`, "")
}

type row struct{ base, patch, want string }

// check takes the bodies of two structs.
func check(t *testing.T, rows map[string]row) {
	t.Helper()
	for name, r := range rows {
		if got := outcome(t, "x: {"+r.base+"\n}", "x: {"+r.patch+"\n}"); got != r.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, r.want)
		}
	}
}

const overwrite = "; to overwrite, a patch needs +patchStrategy="

func TestUnification(t *testing.T) {
	check(t, map[string]row{
		"adds fields":             {`a: b: 1`, `a: c: 2, d: 3`, `{a:{b:1,c:2},d:3}`},
		"repeats a value":         {`a: 1`, `a: 1`, `{a:1}`},
		"does not overwrite":      {`a: b: "x"`, `a: b: "y"`, `a.b: is already "x" and cannot also be "y"` + overwrite + "retainKeys or replace"},
		"does not change a type":  {`a: {}`, `a: [1]`, `a: is already an object and cannot also be a list` + overwrite + "retainKeys or replace"},
		"settles a default":       {`a: *1 | int`, `a: 2`, `{a:2}`},
		"gives way as a default":  {`a: 1`, `a: *2 | int`, `{a:1}`},
		"keeps a bound":           {`a: *1 | 2`, `a: 3`, `a: conflicting values 1 and 3`},
		"keeps integers exact":    {`a: 9007199254740993`, `b: 1.5`, `{a:9007199254740993,b:1.5}`},
		"skips what is not data":  {`a: 1`, `b?: 1, _c: 1, #D: 1`, `{a:1}`},
		"merges by position":      {`l: [{a: 1}, {a: 2}]`, `l: [{b: 1}, ...]`, `{l:[{a:1,b:1},{a:2}]}`},
		"extends a list":          {`l: [1]`, `l: [1, 2]`, `{l:[1,2]}`},
		"reaches every item":      {`l: [{a: 1}, {a: 2}]`, `l: [...{b: 1}]`, `{l:[{a:1,b:1},{a:2,b:1}]}`},
		"does not shorten a list": {`l: [1, 2]`, `l: [1]`, `l: already has 2 items and cannot also have 1` + overwrite + "replace"},
		"fills an empty list":     {`l: []`, `l: *[1] | [...int]`, `{l:[1]}`},
		"adds to a definition":    {`#D: {a: 1}, m: #D`, `m: b: 2`, `{m:{a:1,b:2}}`},
		"adds to a closed choice": {`#D: {a: 1}, m: *#D | null`, `m: b: 2`, `{m:{a:1,b:2}}`},
		"adds a definition":       {`m: *null | {a: *3 | int}`, `#D: {b: 2}, m: #D`, `{m:{a:3,b:2}}`},
		"adds a closed choice":    {`m: a: 1`, `#D: {b: 2}, m: *#D | null`, `{m:{a:1,b:2}}`},
	})
}

func TestPatchKey(t *testing.T) {
	const base = `l: [{k: "a", v: 1}, {k: "b", v: 2}]`
	check(t, map[string]row{
		"merges in place and appends": {base, `<key k> l: [{k: "c"}, {k: "b", w: 3}]`, `{l:[{k:a,v:1},{k:b,v:2,w:3},{k:c}]}`},
		"the last duplicate wins":     {base, `<key k> l: [{k: "c", v: 1}, {k: "c", v: 2}]`, `{l:[{k:a,v:1},{k:b,v:2},{k:c,v:2}]}`},
		"an empty patch":              {base, `<key k> l: []`, `{l:[{k:a,v:1},{k:b,v:2}]}`},
		"is inherited":                {`m: l: [{k: 1, n: [{k: 1}]}]`, `<key k> m: {l: [{k: 1, n: [{k: 2}]}]}`, `{m:{l:[{k:1,n:[{k:1},{k:2}]}]}}`},
		"may be a path":               {`l: [{m: k: 1}, {m: k: 2}]`, `<key m.k> l: [{m: k: 2, v: 1}]`, `{l:[{m:{k:1}},{m:{k:2},v:1}]}`},
		"tries each of several":       {`l: [{a: 1}, {b: 1}]`, `<key a,b> l: [{b: 1, v: 1}, {a: 2}]`, `{l:[{a:1},{b:1,v:1},{a:2}]}`},
		"by position without keys":    {base, `<key k> l: [{w: 1}]`, `{l:[{k:a,v:1,w:1},{k:b,v:2}]}`},
		"by position for an open key": {base, `<key k> l: [{k: *"b" | string, w: 1}]`, `{l:[{k:a,v:1,w:1},{k:b,v:2}]}`},
		"a base item without the key": {`l: [{v: 1}, {k: "b"}]`, `<key k> l: [{k: "b", v: 2}]`, `{l:[{v:1},{k:b,v:2}]}`},
		"a patch item without it":     {base, `<key k> l: [{k: "a"}, {v: 3}]`, `l: item 1 of the patch has no k, which the list is merged by`},
		"a conflict names the item":   {base, `<key k> l: [{k: "b", v: 3}]`, `l[1].v: is already 2 and cannot also be 3` + overwrite + "retainKeys or replace"},
		"a key with a space is none":  {`l: [{k: 1}]`, `<key k v> l: [{k: 2}]`, `l[0].k: is already 1 and cannot also be 2` + overwrite + "retainKeys or replace"},
		"a default list gives way":    {`l: [2]`, `<key k> l: *[1] | [...int]`, `{l:[2]}`},
		"survives a reference":        {base, `_p: {<key k> l: [{k: "c"}]}, if true {_p}`, `{l:[{k:a,v:1},{k:b,v:2},{k:c}]}`},
	})
}

func TestStrategies(t *testing.T) {
	check(t, map[string]row{
		"retainKeys on a scalar":     {`a: 1`, `<strategy retainKeys> a: 2`, `{a:2}`},
		"retainKeys on a struct":     {`m: {a: 1, b: 1}`, `<strategy retainKeys> m: {a: 2}`, `{m:{a:2}}`},
		"retainKeys on a keyed list": {`l: [{k: 1, a: 1}, {k: 2}]`, `<strategy retainKeys><key k> l: [{k: 1, b: 1}]`, `{l:[{b:1,k:1},{k:2}]}`},
		"retainKeys on another list": {`l: [{a: 1}]`, `<strategy retainKeys> l: [{b: 1}]`, `{l:[{a:1,b:1}]}`},
		"replace beats a key":        {`l: [{k: 1}, {k: 2}]`, `<strategy replace><key k> l: [{k: 3}]`, `{l:[{k:3}]}`},
		"replace on a struct":        {`m: a: 1`, `<strategy replace> m: {b: 1}`, `{m:{a:1,b:1}}`},
		"replace is not inherited":   {`m: l: [{a: 1}]`, `<strategy replace> m: {l: [{b: 1}]}`, `{m:{l:[{a:1,b:1}]}}`},
		"replace by a mere default":  {`l: [1]`, `<strategy replace> l: *[] | [...int]`, `{l:[1]}`},
		"an unknown strategy":        {`m: a: 1`, `<strategy open> m: {b: 1}`, `{m:{a:1,b:1}}`},
		"JSON only at the root":      {`m: a: 1`, `<strategy jsonMergePatch> m: {b: null}`, `{m:{a:1,b:null}}`},
	})
}

func TestJSONStrategies(t *testing.T) {
	const base = `x: {m: {a: 1, b: *2 | int}, l: [{a: 1}, {a: 2}]}`
	for change, want := range map[string]string{
		`<strategy jsonMergePatch> x: {m: {a: null, c: {d: null}}, l: [3]}`:                      `{l:[3],m:{b:2,c:{}}}`,
		`<strategy jsonMergePatch> x: m: a: 5`:                                                   `{l:[{a:1},{a:2}],m:{a:5,b:2}}`,
		`<strategy jsonMergePatch> x: l: [{b: 1}, ...]`:                                          `{l:[{a:1,b:1},{a:2}],m:{a:1,b:2}}`,
		`<strategy jsonPatch> x: {operations: [{op: "move", from: "/l/0", path: "/m"}]}`:         `{l:[{a:2}],m:{a:1}}`,
		`<strategy jsonPatch> x: operations: [{op: "remove", path: "/l"}]`:                       `{m:{a:1,b:2}}`,
		`<strategy jsonPatch> x: operations: [{op: "add", path: "/l", value: 9007199254740993}]`: `{l:9007199254740993,m:{a:1,b:2}}`,
		`<strategy jsonPatch> x: {m: 1}`:                                                         `a jsonPatch needs a list named operations`,
		`<strategy jsonPatch> x: {operations: [{op: "test", path: "/m/a", value: 2}]}`:           `operations: testing value /m/a failed: test failed`,
	} {
		if got := outcome(t, base, change); got != want {
			t.Errorf("%s:\n got %s\nwant %s", change, got, want)
		}
	}
}

func TestDefaultsStayOpenUntilAJSONStrategy(t *testing.T) {
	const base = `x: a: *1 | int`
	if got := outcome(t, base, `x: b: 1`, `x: a: 2`); got != `{a:2,b:1}` {
		t.Errorf("after a unification: %s", got)
	}
	if got := outcome(t, base, `<strategy jsonMergePatch> x: {b: 1}`, `x: a: 2`); !strings.HasPrefix(got, "a: is already 1") {
		t.Errorf("after a merge patch: %s", got)
	}
}

func TestAPatternReachesLaterItems(t *testing.T) {
	if got := outcome(t, `x: l: [{k: 1}]`, `x: l: [...{v: 0}]`, `x: {<key k> l: [{k: 2}]}`); got != `{l:[{k:1,v:0},{k:2,v:0}]}` {
		t.Errorf("got %s", got)
	}
}

func TestAnOpenValueIsIncomplete(t *testing.T) {
	doc := patch.FromTree(map[string]any{"a": int64(1)})
	if err := doc.Merge(compile(t, `x: b: string`)); err != nil {
		t.Fatal(err)
	}
	if _, err := doc.Tree(); !errors.Is(err, cuevalue.ErrIncomplete) {
		t.Errorf("got %v", err)
	}
}

func TestTreesAreCopied(t *testing.T) {
	inner := map[string]any{}
	doc := patch.FromTree(map[string]any{"m": inner})
	before, _ := doc.Tree()
	if err := doc.Merge(compile(t, `x: m: a: 1`)); err != nil {
		t.Fatal(err)
	}
	if text, _ := json.Marshal(before); len(inner) > 0 || string(text) != `{"m":{}}` {
		t.Errorf("the patch reached %v and %s", inner, text)
	}
}

func TestCopiesCannotGrowWithoutBound(t *testing.T) {
	copies := strings.Repeat(`{op: "copy", from: "/l", path: "/l/-"},`, 64)
	got := outcome(t, `x: l: ["a" * 1000]`, `<strategy jsonPatch> x: {operations: [`+copies+`]}`)
	if got != "operations[11]: the object has grown beyond 3 MiB" {
		t.Errorf("got %.100s", got)
	}
}
