package flow

import (
	"slices"

	"cuelang.org/go/cue/token"
)

// Outline is where a template writes the fields of a struct. CUE's own order will not do for
// calls: it puts fields under an `if` first, and turns alphabetical once anything unified in
// lists two fields the other way round, as filling in `context` and `parameter` does.
//
// The nil Outline knows no field.
type Outline struct {
	declarations []declaration
	fields       map[string]*Outline
}

// declaration is one place where a field is written.
type declaration struct {
	start, end token.Pos
	// rank is its offset or, for a computed label, that of its loop, whose order CUE keeps.
	rank int
	// conditional is set if the field may exist without this declaration.
	conditional bool
}

func (o *Outline) declare(path Path, at declaration) {
	for _, label := range path {
		if o.fields == nil {
			o.fields = map[string]*Outline{}
		}
		if o.fields[label] == nil {
			o.fields[label] = &Outline{}
		}
		o, at.conditional = o.fields[label], at.conditional || label == Any
	}
	o.declarations = append(o.declarations, at)
}

// Field returns the outline of a field.
func (o *Outline) Field(label string) *Outline {
	if o == nil {
		return nil
	}
	if field, ok := o.fields[label]; ok {
		return field
	}
	return o.fields[Any]
}

// Rank orders a field among its siblings, if the template writes it. Of several declarations the
// first that holds counts, which is told by where CUE says that the field's value comes from.
func (o *Outline) Rank(source func() token.Pos) (rank int, known bool) {
	if o == nil || len(o.declarations) == 0 {
		return 0, false
	}
	first := 0
	if len(o.declarations) > 1 && o.declarations[0].conditional {
		at := source()
		first = max(0, slices.IndexFunc(o.declarations, func(d declaration) bool {
			return !d.conditional || at.File() == d.start.File() && d.start.Offset() <= at.Offset() && at.Offset() < d.end.Offset()
		}))
	}
	return o.declarations[first].rank, true
}
