package cuevalue_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"

	"github.com/lateen-dev/lateen/internal/cuevalue"
)

func TestTreesSurviveATripThroughCUE(t *testing.T) {
	for _, tree := range []any{
		nil, true, "", int64(0), int64(math.MaxInt64), int64(math.MinInt64), int64(1<<53 + 1), 0.5, -1e-9, 1e300,
		`\(context.name) """ \ ' é` + "\n\t\r\x00\ufeff",
		[]any{},
		map[string]any{},
		[]any{nil, []any{int64(-1)}},
		map[string]any{"_hidden": nil, "#def": "x", "a.b/c": "y", "": "z", "0": true, "if": "w"},
	} {
		path := cue.ParsePath("a.b")
		ctx := cuecontext.New()
		filled := cuevalue.Fill(ctx.CompileString("{}"), path, tree).LookupPath(path)
		for _, value := range []cue.Value{filled, ctx.BuildExpr(cuevalue.Expr(tree))} {
			if got, err := cuevalue.Tree(value); err != nil || !reflect.DeepEqual(got, tree) {
				t.Errorf("%#v came back as %#v, %v", tree, got, err)
			}
		}
	}
}

func TestFillTakesOtherGoValuesAsJSON(t *testing.T) {
	type port struct {
		Port int32 `json:"port"`
	}
	schema := cuecontext.New().CompileString(`{ports: [...{port: int}], whole: int}`)
	got, err := cuevalue.Tree(cuevalue.Fill(schema, cue.Path{}, map[string]any{"ports": []port{{80}}, "whole": 3.0}))
	want := map[string]any{"ports": []any{map[string]any{"port": int64(80)}}, "whole": int64(3)}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestFillKeepsCUELeavesOpen(t *testing.T) {
	ctx := cuecontext.New()
	tree := map[string]any{"values": ctx.CompileString("*1 | int"), "b": []any{ctx.CompileString("*2 | int")}}
	got, err := cuevalue.Tree(cuevalue.Fill(ctx.CompileString("values: 5"), cue.Path{}, tree))
	if want := map[string]any{"values": int64(5), "b": []any{int64(2)}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestTree(t *testing.T) {
	for source, want := range map[string]any{
		`{a: *1 | int, b?: int, _c: 1, #d: 2}`: map[string]any{"a": int64(1)},
		`[...string]`:                          []any{},
		`*{a: 1} | {b: 2}`:                     map[string]any{"a": int64(1)},
		`'hi'`:                                 "aGk=",
		`4 / 2`:                                int64(2),
	} {
		got, err := cuevalue.Tree(cuecontext.New().CompileString(source))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, %v", source, got, err)
		}
	}
}

func TestTreeErrors(t *testing.T) {
	for _, c := range []struct {
		source, want string
		incomplete   bool
	}{
		{`a: [{b: string}]`, `a[0].b: needs a value, has only string`, true},
		{`a: "x" | "y"`, `a: needs a value, has only "x" | "y"`, true},
		{`a: b.c, b: {}`, `a: undefined field: c`, true},
		{`a!: int`, `a: field is required but not present`, true},
		{`a: {if b.c {d: 1}}, b: {}`, `a: undefined field: c`, true},
		{`a: "\(b.c)", b: {}`, `a: invalid interpolation: undefined field: c`, true},
		{`a: string, b: 1 & 2`, `b: conflicting values 2 and 1`, false},
		{`a: (*1 | int) & "two"`, `a: conflicting values "two" and int (mismatched types string and int)`, false},
		{`a: (*null | {b: int}) & {b: "x"}`, `a.b: conflicting values "x" and int (mismatched types string and int)`, false},
		{`a: 99999999999999999999`, `a: 99999999999999999999 does not fit in 64 bits`, false},
	} {
		_, err := cuevalue.Tree(cuecontext.New().CompileString(c.source))
		if err == nil || err.Error() != c.want || errors.Is(err, cuevalue.ErrIncomplete) != c.incomplete {
			t.Errorf("%s:\n got %v (incomplete: %t)\nwant %s", c.source, err, errors.Is(err, cuevalue.ErrIncomplete), c.want)
		}
	}
}

func TestExplainLeavesOtherErrorsAlone(t *testing.T) {
	for _, err := range []error{nil, errors.New("refused")} {
		if got := cuevalue.Explain(err); !errors.Is(got, err) {
			t.Errorf("%v became %v", err, got)
		}
	}
}

func sampleObject(keys, size int) map[string]any {
	data := map[string]any{}
	for i := range keys {
		data[fmt.Sprint("key", i)] = map[string]any{"text": strings.Repeat("x", size), "n": int64(i)}
	}
	return data
}

// BenchmarkFill compares Fill with CUE's own conversion by reflection.
func BenchmarkFill(b *testing.B) {
	base, path := cuecontext.New().CompileString("x: _"), cue.ParsePath("x")
	for name, tree := range map[string]any{"small": sampleObject(10, 10), "wide": sampleObject(1000, 10), "500KiB": sampleObject(1, 500<<10)} {
		b.Run(name+"/fill", func(b *testing.B) {
			for b.Loop() {
				cuevalue.Fill(base, path, tree)
			}
		})
		b.Run(name+"/reflection", func(b *testing.B) {
			for b.Loop() {
				base.FillPath(path, tree)
			}
		})
	}
}

// BenchmarkTree compares Tree with CUE's own decoding.
func BenchmarkTree(b *testing.B) {
	value := cuevalue.Fill(cuecontext.New().CompileString("{}"), cue.Path{}, sampleObject(10, 10))
	b.Run("walk", func(b *testing.B) {
		for b.Loop() {
			if _, err := cuevalue.Tree(value); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("decode", func(b *testing.B) {
		for b.Loop() {
			var tree any
			if err := value.Decode(&tree); err != nil {
				b.Fatal(err)
			}
		}
	})
}
