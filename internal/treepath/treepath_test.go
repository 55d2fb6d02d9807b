package treepath_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/internal/treepath"
)

const sample = `{"env":[{"name":"A"},{"name":"B","port":53}],"labels":{"a b":"1","app.io/name":"2","app":{"x":"3"}},"my-key":true}`

func decode(t *testing.T, text string) (tree any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &tree); err != nil {
		t.Fatal(err)
	}
	return tree
}

func parse(t *testing.T, text string) treepath.Path {
	t.Helper()
	path, err := treepath.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestGet(t *testing.T) {
	for text, want := range map[string]any{
		"my-key": true, "env[1].name": "B", `labels["app.io/name"]`: "2", `labels."a b"`: "1",
		"env[2]": nil, "env.name": nil, "labels[0]": nil, "my-key.inner": nil,
	} {
		if got, found := parse(t, text).Get(decode(t, sample)); got != want || found != (want != nil) {
			t.Errorf("%s: got %v, %t, want %v", text, got, found, want)
		}
	}
}

func TestParseRefusesWhatIsNoPath(t *testing.T) {
	for _, text := range []string{"a..b", "env[", "env[-1]", "a b", "env[0].#Definition"} {
		if path, err := treepath.Parse(text); err == nil {
			t.Errorf("%s: got %v", text, path)
		}
	}
}

func TestSetAndWithoutLeaveTheTreeAlone(t *testing.T) {
	const original = `{"a":{"b":1},"list":[1]}`
	tree := decode(t, original)
	for text, want := range map[string]string{
		"a.c.d":       `{"a":{"b":1,"c":{"d":"new"}},"list":[1]}`,
		"list[0]":     `{"a":{"b":1},"list":["new"]}`,
		"list[2]":     `{"a":{"b":1},"list":[1,{},"new"]}`,
		"a.b.c":       "not an object",
		"a[0]":        "not a list",
		"list[1].x":   "past the end",
		"list[99999]": "past the end",
	} {
		changed, err := parse(t, text).Set(tree, "new")
		got, _ := json.Marshal(changed)
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && string(got) != want {
			t.Errorf("set %s: got %s, %v, want %s", text, got, err, want)
		}
	}
	for text, want := range map[string]string{"a.b": `{"a":{},"list":[1]}`, "list[0]": `{"a":{"b":1},"list":[null]}`, "a.absent": original} {
		if got, _ := json.Marshal(parse(t, text).Without(tree)); string(got) != want {
			t.Errorf("without %s: got %s, want %s", text, got, want)
		}
	}
	if !reflect.DeepEqual(tree, decode(t, original)) {
		t.Errorf("the tree is now %v", tree)
	}
}

func TestLocate(t *testing.T) {
	for text, want := range map[string]string{
		"labels.app.io/name":           `labels."app.io/name" true`,
		"labels[app.io/name]":          `labels."app.io/name" true`,
		"labels.app.x":                 "labels.app.x true",
		`.env[name="B"].name`:          "env[1].name true",
		`.env[port=53,protocol="TCP"]`: "env[1] true",
		"env[0].value":                 "env[0] false",
		"env[7]":                       "env false",
		"env[-1]":                      "env false",
		"absent.b":                     " false",
	} {
		if path, whole := treepath.Locate(decode(t, sample), text); fmt.Sprintf("%s %t", path, whole) != want {
			t.Errorf("%s: got %s %t, want %s", text, path, whole, want)
		}
	}
}

func TestEveryPathReadsBack(t *testing.T) {
	tree, count := decode(t, sample), 0
	treepath.Walk(tree, func(path treepath.Path, value any) {
		count++
		located, whole := treepath.Locate(tree, path.String())
		for _, again := range []treepath.Path{located, parse(t, path.String())} {
			if got, _ := again.Get(tree); !whole || !reflect.DeepEqual(got, value) {
				t.Errorf("%s: got %v, want %v", path, got, value)
			}
		}
	})
	if count != 13 {
		t.Errorf("visited %d values, want 13", count)
	}
}
