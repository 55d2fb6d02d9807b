package library

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
)

// history is a definition with its revisions, at one moment.
type history struct {
	*entry
	status v1beta1.DefinitionStatus
	// revisions are in rising order of number.
	revisions []*entry
	// holder returns the revision that is stored under a name, whoever it belongs to, or nil.
	holder func(name string) *entry
}

// revision is the one that a definition's spec calls for.
type revision struct {
	// name is the one that pins refer to, such as "web-v2".
	name   string
	number int64
	// stored is nil until it is written.
	stored *entry
}

// historyOf returns nil for a definition that is gone, going, or meant for another controller.
func (l *Library) historyOf(ref clusters.Ref) *history {
	l.mu.RLock()
	defer l.mu.RUnlock()
	e := l.entries[ref]
	if e == nil || e.object.DeletionTimestamp != nil {
		return nil
	}
	if required, ok := e.object.Annotations[oam.AnnotationRequireVersion]; ok && required != l.options.Version {
		return nil
	}
	h := &history{entry: e, holder: func(name string) *entry {
		if object := l.mirrors[revisionKind].Get(ref.Namespace, name); object != nil {
			return parse(object)
		}
		return nil
	}}
	if err := e.object.DecodeStatus(&h.status); err != nil {
		h.status = v1beta1.DefinitionStatus{} // It is written afresh.
	}
	for _, object := range l.mirrors[revisionKind].Owned(types.NamespacedName{Namespace: ref.Namespace, Name: ref.Name}) {
		r := l.entries[object.Ref()]
		if r == nil { // It is about to be announced.
			r = parse(object)
		}
		if r.err == nil && kindOf(r.definition.Type) == ref.Kind {
			h.revisions = append(h.revisions, r)
		}
	}
	slices.SortFunc(h.revisions, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.object.Name, b.object.Name))
	})
	return h
}

// current compares specs, never stored hashes: those of KubeVela cannot be worked out again.
func (h *history) current() (revision, error) {
	name, err := h.chosenName()
	if err != nil {
		return revision{}, err
	}
	if stored := h.named(name); stored != nil {
		return revision{name, stored.number, stored}, nil
	}
	var highest int64
	var newest *entry
	if len(h.revisions) > 0 {
		newest = h.revisions[len(h.revisions)-1]
		highest = newest.number
	}
	if latest := h.status.LatestRevision; latest != nil && latest.Revision > highest {
		// It was deleted. Its number must never come to mean another spec.
		if highest, newest = latest.Revision, nil; latest.RevisionHash == h.definition.Hash {
			highest--
		}
	}
	if name != "" {
		return revision{name: name, number: highest + 1}, nil
	}
	if newest != nil && newest.definition.Hash == h.definition.Hash {
		return revision{newest.definition.Name, newest.number, newest}, nil
	}
	for number := highest + 1; ; number++ {
		// An author may have chosen a name that looks like a number, or written a revision by hand.
		name := h.object.Name + "-v" + strconv.FormatInt(number, 10)
		if h.named(name) == nil && (h.holder(name) == nil || h.heldByAnotherKind(name)) {
			return revision{name: name, number: number}, nil
		}
	}
}

func (h *history) heldByAnotherKind(name string) bool {
	holder := h.holder(name)
	return holder != nil && holder.err == nil && holder.definition.Type != h.definition.Type
}

func (h *history) named(name string) *entry {
	for _, r := range h.revisions {
		if r.definition.Name == name {
			return r
		}
	}
	return nil
}

// chosenName returns the name that the author gives the revision, or "".
func (h *history) chosenName() (string, error) {
	suffix := h.object.Annotations[oam.AnnotationRevisionName]
	if text := h.definition.Version(); text != "" {
		// Like KubeVela, take "1.2" for 1.2.0.
		parsed, err := version.ParseSemantic(text + strings.Repeat(".0", max(0, 2-strings.Count(text, "."))))
		if err != nil {
			return "", fmt.Errorf("spec.version: expected a version such as 1.2.0, got %q", text)
		}
		suffix = parsed.String()
	}
	if suffix == "" {
		return "", nil
	}
	name := h.object.Name + "-v" + suffix
	if faults := validation.IsDNS1123Subdomain(name); len(faults) > 0 {
		return "", fmt.Errorf("%q cannot name a revision: %s", name, faults[0])
	}
	return name, nil
}
