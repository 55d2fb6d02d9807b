// Package patch applies the patches of traits: CUE unification steered by `// +patchKey` and
// `// +patchStrategy` comments, JSON merge patches and JSON patches.
//
// What is patched is kept as a Go tree in which only the values that are still open, such as
// `*1 | int`, remain CUE. A patch therefore costs what it touches, and nothing is evaluated twice.
package patch

import (
	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// Document is a value that is being patched. After an error it is in no defined state.
type Document struct {
	root node
}

// node is a JSON scalar, a map[string]node, a *list, or a cue.Value that is not concrete.
type node = any

type list struct {
	items []node
	// rest holds the T of each `[...T]` that the list has met. They apply to later items too.
	rest []cue.Value
}

// Read starts a document from v. It fails if v holds a conflict.
func Read(v cue.Value) (*Document, error) {
	root, err := read(v)
	return &Document{root: root}, err
}

// FromTree starts a document from a copy of a JSON tree.
func FromTree(tree any) *Document {
	return &Document{root: fromTree(tree)}
}

// Apply patches the document by the strategy that the comment on patch names.
func (d *Document) Apply(patch cue.Value) error {
	switch rootStrategy(patch) {
	case jsonMergePatch:
		return d.transform(patch, mergeJSON)
	case jsonPatch:
		return d.transform(patch.LookupPath(cue.MakePath(cue.Str("operations"))), applyOperations)
	default:
		return d.Merge(patch)
	}
}

// Merge is Apply without the two JSON strategies.
func (d *Document) Merge(patch cue.Value) (err error) {
	d.root, err = merge(d.root, patch, directives{key: directivesOf(patch).key}, nil)
	return err
}

// Tree returns a new JSON tree of the document, with defaults taken. The error matches
// [cuevalue.ErrIncomplete] if a value is still open.
func (d *Document) Tree() (any, error) {
	tree, err := concrete(d.root)
	if err != nil {
		return nil, err
	}
	return tree, nil
}

func read(v cue.Value) (node, error) {
	switch v.Kind() {
	case cue.StructKind:
		return readStruct(v)
	case cue.ListKind:
		return readList(v)
	case cue.BottomKind:
		if err := v.Validate(); err != nil {
			return nil, cuevalue.Explain(err)
		}
		return v, nil
	default:
		return cuevalue.Scalar(v)
	}
}

func readStruct(v cue.Value) (node, error) {
	fields, err := v.Fields()
	if err != nil {
		return nil, cuevalue.Explain(err)
	}
	object := map[string]node{}
	for fields.Next() {
		if object[fields.Selector().Unquoted()], err = read(fields.Value()); err != nil {
			return nil, err
		}
	}
	return object, nil
}

func readList(v cue.Value) (node, error) {
	items, err := elements(v)
	if err != nil {
		return nil, err
	}
	l := &list{items: make([]node, len(items))}
	for i, item := range items {
		if l.items[i], err = read(item); err != nil {
			return nil, err
		}
	}
	if rest, _ := restOf(v); rest.Exists() {
		l.rest = []cue.Value{rest}
	}
	return l, nil
}

func elements(v cue.Value) (items []cue.Value, err error) {
	iter, err := v.List()
	if err != nil {
		return nil, cuevalue.Explain(err)
	}
	for iter.Next() {
		items = append(items, iter.Value())
	}
	return items, nil
}

// restOf reports whether a list ends in `...T`, and returns T unless it allows anything.
func restOf(v cue.Value) (rest cue.Value, open bool) {
	if !v.Allows(cue.AnyIndex) {
		return cue.Value{}, false
	}
	if rest = v.LookupPath(cue.MakePath(cue.AnyIndex)); rest.IncompleteKind() == cue.TopKind {
		return cue.Value{}, true
	}
	return rest, true
}

func fromTree(tree any) node {
	switch x := tree.(type) {
	case map[string]any:
		object := make(map[string]node, len(x))
		for key, value := range x {
			object[key] = fromTree(value)
		}
		return object
	case []any:
		l := &list{items: make([]node, len(x))}
		for i, item := range x {
			l.items[i] = fromTree(item)
		}
		return l
	default:
		return tree
	}
}

// plain returns a tree with CUE leaves, as cuevalue.Fill takes it. Its lists are open, since a
// patch may add to them.
func plain(n node) any {
	switch x := n.(type) {
	case map[string]node:
		object := make(map[string]any, len(x))
		for key, value := range x {
			object[key] = plain(value)
		}
		return object
	case *list:
		items := make(cuevalue.OpenList, len(x.items))
		for i, item := range x.items {
			items[i] = plain(item)
		}
		return items
	default:
		return n
	}
}

func concrete(n node) (tree any, err error) {
	switch x := n.(type) {
	case map[string]node:
		object := make(map[string]any, len(x))
		var firstKey string
		for key, value := range x {
			var failure error
			// Of several failures, always report the same one.
			if object[key], failure = concrete(value); failure != nil && (err == nil || key < firstKey) {
				err, firstKey = failure, key
			}
		}
		return object, err
	case *list:
		items := make([]any, len(x.items))
		for i, item := range x.items {
			if items[i], err = concrete(item); err != nil {
				return nil, err
			}
		}
		return items, nil
	case cue.Value:
		return cuevalue.Tree(x)
	default:
		return n, nil
	}
}
