package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// kubeVelaGateSuffix ends KubeVela's note of when a step met a gate, whose key is otherwise the
// step's id and the gate's name. One resume opens every gate so noted.
const kubeVelaGateSuffix = ".suspendTimeStamp"

// adoptGates gives a step that KubeVela began our notes of its gates. Without them it would be
// attempted to learn where it stands, and would repeat whatever comes before the gate.
func (r *Run) adoptGates(n *node) {
	if !n.active() || r.memory.Note(n.note(noteGate)) != "" || r.memory.Note(n.note(noteReleased)) != "" {
		return
	}
	public, _, _ := r.memory.Snapshot()
	met := map[string]string{}
	for key, when := range public.Notes {
		name, own := strings.CutPrefix(key, n.note(""))
		if gate, isGate := strings.CutSuffix(name, kubeVelaGateSuffix); own && isGate {
			met[gate] = when
		}
	}
	gates := slices.SortedFunc(maps.Keys(met), func(a, b string) int { return cmp.Or(cmp.Compare(met[a], met[b]), cmp.Compare(a, b)) })
	// KubeVela names a gate by its last label and not by its path, so the one that holds the step goes unnamed.
	if len(gates) > 0 && n.status.Reason == v1alpha1.ReasonSuspend {
		r.memory.SetNote(n.note(noteGate), nextGate, false)
		gates = gates[:len(gates)-1]
	}
	if len(gates) > 0 {
		r.memory.SetNote(n.note(noteReleased), strings.Join(gates, "\n")+"\n", false)
	}
}
