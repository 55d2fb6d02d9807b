package patch

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"
)

func mergeList(base *list, patch cue.Value, how directives, where *place) error {
	values, err := elements(patch)
	if err != nil {
		return err
	}
	rest, open := restOf(patch)
	if how.key != "" && (len(values) > 0 || !rest.Exists()) {
		if done, err := mergeByKey(base, values, how, where); done || err != nil {
			return err
		}
	}
	// Objects may be patched by position with a shorter list. With anything else, a shorter list
	// is an attempt to overwrite.
	if !open && len(values) < len(base.items) && (len(values) == 0 || values[0].Kind() != cue.StructKind) {
		return where.errorf("already has %d items and cannot also have %d; to overwrite, a patch needs +patchStrategy=%s",
			len(base.items), len(values), replace)
	}
	inherited := directives{key: how.key}
	for i := range max(len(base.items), len(values)) {
		switch {
		case i >= len(base.items):
			err = base.add(values[i], where)
		case i < len(values):
			base.items[i], err = merge(base.items[i], values[i], inherited, where.at(cue.Index(i)))
		case rest.Exists():
			base.items[i], err = merge(base.items[i], rest, inherited, where.at(cue.Index(i)))
		}
		if err != nil {
			return err
		}
	}
	if !open {
		base.rest = nil
	} else if rest.Exists() {
		base.rest = append(base.rest, rest)
	}
	return nil
}

func (l *list) add(value cue.Value, where *place) error {
	item, err := read(value)
	for i := 0; err == nil && i < len(l.rest); i++ {
		item, err = merge(item, l.rest[i], directives{}, where.at(cue.Index(len(l.items))))
	}
	l.items = append(l.items, item)
	return err
}

// identity is an item's value for one of the keys of a list.
type identity struct {
	key   string
	value any
}

// mergeByKey reports false, having changed nothing, if the lists have to be merged by position:
// when no item of the patch has a key, or when a key is not a plain value.
func mergeByKey(base *list, values []cue.Value, how directives, where *place) (bool, error) {
	keys := strings.Split(how.key, ",")
	items := make([]node, len(values))
	for i, value := range values {
		var err error
		if items[i], err = read(value); err != nil {
			return false, err
		}
	}
	inPatch, plainInPatch := identitiesOf(items, keys)
	inBase, plainInBase := identitiesOf(base.items, keys)
	hasKey := func(ids []identity) bool { return len(ids) > 0 }
	if len(values) > 0 && (!plainInPatch || !plainInBase || !slices.ContainsFunc(inPatch, hasKey)) {
		return false, nil
	}
	position := map[identity]int{}
	for i, ids := range slices.Backward(inBase) {
		for _, id := range ids {
			position[id] = i
		}
	}
	last := map[identity]int{}
	for i, ids := range inPatch {
		if hasKey(ids) {
			last[ids[0]] = i
		} else if object, ok := items[i].(map[string]node); !ok || len(object) > 0 {
			return false, where.errorf("item %d of the patch has no %s, which the list is merged by", i, strings.Join(keys, " or "))
		}
	}
	for i, ids := range inPatch {
		if !hasKey(ids) || last[ids[0]] != i {
			continue
		}
		var err error
		switch at, found := firstPosition(position, ids); {
		case !found:
			err = base.add(values[i], where)
		case how.strategy == retainKeys:
			base.items[at] = items[i]
		default:
			base.items[at], err = merge(base.items[at], values[i], directives{key: how.key}, where.at(cue.Index(at)))
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

func firstPosition(position map[identity]int, ids []identity) (int, bool) {
	for _, id := range ids {
		if at, ok := position[id]; ok {
			return at, true
		}
	}
	return 0, false
}

// identitiesOf returns the keys that each item has, and whether all their values are plain.
func identitiesOf(items []node, keys []string) ([][]identity, bool) {
	all := make([][]identity, len(items))
	for i, item := range items {
		for _, key := range keys {
			if value, ok := lookup(item, key); ok {
				if !isScalar(value) {
					return nil, false
				}
				all[i] = append(all[i], identity{key, value})
			}
		}
	}
	return all, true
}

func lookup(n node, dottedPath string) (node, bool) {
	for name := range strings.SplitSeq(dottedPath, ".") {
		object, _ := n.(map[string]node)
		var ok bool
		if n, ok = object[name]; !ok {
			return nil, false
		}
	}
	return n, true
}
