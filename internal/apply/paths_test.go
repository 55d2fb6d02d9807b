package apply

import (
	"reflect"
	"strings"
	"testing"
)

func pod(image string) map[string]any {
	container := func(name string) any {
		return map[string]any{"name": name, "image": image, "ports": []any{map[string]any{"port": int64(53)}, map[string]any{"port": int64(53)}}}
	}
	return map[string]any{
		"metadata": map[string]any{"annotations": map[string]any{"example.com/key": image}},
		"spec":     map[string]any{"containers": []any{container("web"), container(`a]"b`)}},
	}
}

// Between objects of one shape, a copied field arrives and the source stays as it is.
func FuzzFieldPath(f *testing.F) {
	for _, seed := range []string{"spec.containers[0].image", "metadata.annotations[example.com/key]", `['spec']["containers"][9]`, "spec.containers.-1", "[", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, to, from := parseFieldPath(text), pod("old"), pod("new")
		copyField(to, from, path)
		if len(path) > 0 && !reflect.DeepEqual(fieldAt(to, path), fieldAt(from, path)) || !reflect.DeepEqual(from, pod("new")) || !within(text, text) {
			t.Fatalf("copying %q gives %v from %v", path, to, from)
		}
	})
}

// A mending says that it has changed the object only if it has, or applying would never end.
func FuzzServerPath(f *testing.F) {
	f.Add(`.spec.containers[name="web"].image`, "")
	f.Add(`.spec.containers[name="a]\"b"].ports`, `[port=53,protocol="TCP"]`)
	f.Add(".metadata.annotations.example.com/key", "[0]")
	f.Add(".spec.containers", `[="web"]`)
	f.Add(".spec.containers[", strings.Repeat("[", 3))
	f.Fuzz(func(t *testing.T, path, selector string) {
		for name, mend := range map[string]func(map[string]any) bool{
			"dropField": func(object map[string]any) bool { return dropField(object, path) },
			"keepLast":  func(object map[string]any) bool { return keepLast(object, path, selector) },
		} {
			object := pod("old")
			if changed := mend(object); changed == reflect.DeepEqual(object, pod("old")) {
				t.Fatalf("%s reports %t, and gives %v", name, changed, object)
			}
		}
	})
}
