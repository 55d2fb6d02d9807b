// Package shard divides Applications and WorkflowRuns among the replicas of the controller, and
// elects one replica for each share.
package shard

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/oam"
)

const namePrefix = "shard-"

// Shard is one share of the cluster. The first also has whatever is labelled for none.
// The zero value is the whole.
type Shard struct{ Index, Count int }

// String returns the shard's value of [oam.LabelShard].
func (s Shard) String() string { return namePrefix + strconv.Itoa(s.Index) }

// IsWhole reports whether there is no other shard.
func (s Shard) IsWhole() bool { return s.Count <= 1 }

// IsFirst reports whether this shard does the work that belongs to none.
func (s Shard) IsFirst() bool { return s.Index == 0 }

// Of returns the shard that holds an object with these labels, and whether they name it.
func (s Shard) Of(objectLabels map[string]string) (holder Shard, named bool) {
	value := objectLabels[oam.LabelShard]
	index, err := strconv.Atoi(strings.TrimPrefix(value, namePrefix))
	if holder = (Shard{index, s.Count}); err == nil && 0 <= index && index < s.Count && holder.String() == value {
		return holder, true
	}
	return Shard{Count: s.Count}, false
}

// Holds reports whether an object with these labels is this shard's.
func (s Shard) Holds(objectLabels map[string]string) bool {
	holder, _ := s.Of(objectLabels)
	return holder == s
}

// Choose returns the shard for a new owner. It goes by name, so that one which is created again
// finds what its predecessor has left.
func (s Shard) Choose(owner types.NamespacedName) Shard {
	sum := sha256.Sum256([]byte(owner.String()))
	return Shard{int(binary.BigEndian.Uint32(sum[:])>>1) % max(s.Count, 1), s.Count}
}

// Selector selects what the shard holds.
func (s Shard) Selector() labels.Selector { return s.selector(true) }

// Others selects what the shard does not hold. The whole has no such selector.
func (s Shard) Others() labels.Selector { return s.selector(false) }

func (s Shard) selector(own bool) labels.Selector {
	if s.IsWhole() {
		return labels.Everything()
	}
	values := []string{s.String()}
	if s.IsFirst() {
		values, own = nil, !own
		for index := 1; index < s.Count; index++ {
			values = append(values, Shard{Index: index}.String())
		}
	}
	operator := selection.NotIn
	if own {
		operator = selection.In
	}
	requirement, _ := labels.NewRequirement(oam.LabelShard, operator, values) // the key and the values are valid
	return labels.NewSelector().Add(*requirement)
}

// Mark adds the shard's label, unless it is the whole.
func (s Shard) Mark(objectLabels map[string]string) {
	if !s.IsWhole() {
		objectLabels[oam.LabelShard] = s.String()
	}
}
