package rollout

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apiserver/pkg/storage/names"
)

const (
	pathReplicas  = "spec.replicas"
	pathPaused    = "spec.paused"
	pathPartition = "spec.updateStrategy.rollingUpdate.partition"
)

// freeze pauses a Deployment and learns the hash of its pods, which nothing can then replace.
func (p *planner) freeze(m *Member) bool {
	if m.isStatefulSet() {
		return true
	}
	if !p.setPaused(m, true) {
		return false
	}
	if m.Hash == "" {
		m.Hash = p.world.stable(m).hash
	}
	if m.Hash != "" && m.StablePods == "" {
		m.StablePods = podsOf(m.Name + "-" + m.Hash)
	}
	return m.Hash != "" || p.wait("%s has yet to pause", m.ref())
}

// podsOf matches the names that are generated from a prefix.
func podsOf(prefix string) string {
	prefix += "-"
	return regexp.QuoteMeta(prefix[:min(len(prefix), names.MaxGeneratedNameLength)]) + ".*"
}

func (p *planner) setPaused(m *Member, paused bool) bool {
	stable := p.world.stable(m)
	switch {
	case stable == nil || m.isStatefulSet() || stable.Spec.Paused == paused:
		return true
	case paused:
		return p.do(write{live: stable.live, patch: nested(pathPaused, true), mark: "pause"})
	}
	return p.do(write{live: stable.live, patch: nested(pathPaused, nil)})
}

// thaw waits until the Deployment's controller has seen the pause lifted, since it is not healthy before.
func (p *planner) thaw(m *Member) bool {
	stable := p.world.stable(m)
	return p.setPaused(m, false) && (stable == nil || stable.observed() || p.overdue())
}

func (p *planner) setPartition(m *Member, partition int32) bool {
	stable := p.world.stable(m)
	return stable.partition() == partition || p.do(write{live: stable.live, patch: nested(pathPartition, partition), mark: "partition"})
}

// ownSize is the size that a workload would have without the release.
func (p *planner) ownSize(m *Member) int32 {
	if m.Resized && !p.world.isAutoscaled(m) {
		return m.Replicas
	}
	return p.world.stable(m).Spec.Replicas
}

// resize leaves an autoscaler's target at whatever size it has.
func (p *planner) resize(m *Member, size int32) bool {
	stable := p.world.stable(m)
	if stable.Spec.Replicas == size || p.world.isAutoscaled(m) {
		return true
	}
	m.Replicas, m.Resized = p.ownSize(m), true
	return p.do(write{live: stable.live, patch: nested(pathReplicas, size), resizes: true})
}

func (p *planner) resizeCanary(canary *workload, size int32) bool {
	return canary.Spec.Replicas == size || p.do(write{live: canary.live, patch: nested(pathReplicas, size)})
}

// grow brings a member to the pods of the stage. Neither side shrinks before the other can take its load.
func (p *planner) grow(m *Member) bool {
	if m.isStatefulSet() {
		return p.lowerPartition(m)
	}
	n, stable, canary := p.ownSize(m), p.world.stable(m), p.world.canary(m)
	replaces := m.Router == ByReplicas && !p.Strategy.KeepStable && !p.world.isAutoscaled(m)
	// An autoscaler that goes by memory counts the canary's too, and the two would inflate each other.
	if m.Size == 0 || !p.world.autoscalers[m.ref().Key()].byMemory {
		m.Size = p.stage().size(n, m.Router == ByReplicas && !replaces)
	}
	p.Exposed = p.Exposed || m.Router == ByReplicas
	if !p.scaffold(m, LabelCanary, m.ID) || canary == nil && m.Hash == "" {
		return false
	}
	if canary == nil {
		return p.present(m.beside(deploymentKind, m.Canary), func() *unstructured.Unstructured {
			return canaryDeployment(m, p.cargo.object(targetSide, m.ref()), p.Configs)
		})
	}
	rest := n
	if replaces {
		rest = max(n-m.Size, 1)
	}
	if canary.Spec.Replicas < m.Size {
		return p.resizeCanary(canary, m.Size)
	}
	if !canary.observed() || canary.available() < m.Size {
		return p.wait("%d of %d canary pods of %s are available", canary.available(), m.Size, m.Name)
	}
	if !p.resize(m, rest) {
		return false
	}
	if settled := !p.Confirmed.IsZero() && !p.now.Before(p.sampledFrom()); settled && stable.available() >= rest {
		p.resizeCanary(canary, m.Size)
	}
	return true
}

// scaffold provides the copies of the config, and the Services that select a member's canary pods by a label.
func (p *planner) scaffold(m *Member, key, value string) bool {
	done := true
	for _, config := range p.Configs {
		if m == p.Members[0] {
			p.present(config.beside(config.ref().Kind, config.Copy), func() *unstructured.Unstructured {
				return configCopy(config, p.cargo.object(targetSide, config.ref()))
			})
		}
		done = done && p.world.objects[config.beside(config.ref().Kind, config.Copy).Key()] != nil
	}
	for _, service := range m.Services {
		if stable := p.world.services[m.beside(serviceKind, service.Name).Key()]; stable != nil {
			done = p.present(m.beside(serviceKind, service.Canary), func() *unstructured.Unstructured {
				return canaryService(service.Canary, stable, key, value)
			}) && done
		}
	}
	return done
}

// lowerPartition is grow for a StatefulSet, whose highest ordinals are its canary.
func (p *planner) lowerPartition(m *Member) bool {
	set := p.world.stable(m)
	n := set.Spec.Replicas
	if m.Size == 0 {
		if m.Size = min(p.stage().size(n, false), n); p.stage().Weight < whole && m.Size == n && n > 1 {
			m.Size--
		}
		m.Partition = n - m.Size
	}
	if m.StablePods == "" {
		m.StablePods = ordinals(m.Name, 0, n)
	}
	m.Rolled = true
	if !p.world.at[targetSide][m.ref().Key()] {
		return p.setPartition(m, n) && p.do(write{ref: m.ref(), apply: new(targetSide)})
	}
	if !set.observed() || !p.scaffold(m, appsv1.StatefulSetRevisionLabel, set.Status.UpdateRevision) || !p.setPartition(m, m.Partition) {
		return p.wait("%s has yet to take the new template", m.ref())
	}
	return set.Status.Updated >= max(n-m.Partition, 1) && set.available() >= n ||
		p.wait("%d of %d canary pods of %s are updated, and %d of all %d are available", set.Status.Updated, m.Size, m.Name, set.available(), n)
}

func ordinals(name string, from, to int32) string {
	var all []string
	for i := from; i < to; i++ {
		all = append(all, strconv.Itoa(int(i)))
	}
	return fmt.Sprintf("%s-(%s)", regexp.QuoteMeta(name), strings.Join(all, "|"))
}

// configure gives the config itself one side's content.
func (p *planner) configure(to side) bool {
	done := true
	for _, config := range p.Configs {
		if !p.world.at[to][config.ref().Key()] {
			done = p.do(write{ref: config.ref(), apply: &to})
		}
	}
	return done
}

// roll has a workload replace its pods by those of one side. A Deployment is paused while its
// template and its checksum change, so that it rolls once. No Service may be pinned to it.
func (p *planner) roll(m *Member, to side) bool {
	stable, checksum := p.world.stable(m), m.OldChecksum
	if to == targetSide {
		checksum = m.NewChecksum
	}
	switch {
	case !p.world.at[to][m.ref().Key()]:
		return p.setPaused(m, true) && p.do(write{ref: m.ref(), apply: &to})
	case m.OldChecksum != m.NewChecksum && stable.Spec.Template.Metadata.Annotations[AnnotationChecksum] != checksum:
		return p.setPaused(m, true) && p.do(write{live: stable.live, patch: nested("spec.template.metadata.annotations", tree{AnnotationChecksum: orNull(checksum)})})
	case !p.setPaused(m, false) || !p.setPartition(m, 0):
		return false
	case stable.stuck != nil: // Kubernetes would wait for it for ever
		return p.do(write{live: stable.stuck})
	}
	return p.isComplete(m)
}

func (p *planner) isComplete(m *Member) bool {
	stable := p.world.stable(m)
	return stable.complete() || p.wait("%s has %d of %d pods updated and %d available", m.ref(), stable.Status.Updated, stable.Spec.Replicas, stable.available())
}

// resizeForGood gives a promoted workload the size that its new manifest asks for.
func (p *planner) resizeForGood(m *Member) bool {
	size := p.ownSize(m)
	if asked, ok := at(p.cargo.object(targetSide, m.ref()).Object, pathReplicas).(int64); ok {
		size = int32(asked)
	}
	return p.resize(m, size)
}

// undo takes a workload that has had the new template back to the old.
func (p *planner) undo(m *Member) bool {
	if p.world.stable(m) != nil {
		writes := len(p.writes)
		// The deadline excuses pods that do not come up, and never a write.
		if !p.isUnpinned(m) || !p.roll(m, stableSide) && (len(p.writes) > writes || !p.overdue()) {
			return p.poll("%s is going back", m.ref())
		}
	}
	m.Rolled = false
	return true
}

// handBack gives all of a member's traffic to its workload, once that can take it.
func (p *planner) handBack(m *Member) bool {
	stable, canary := p.world.stable(m), p.world.canary(m)
	if stable != nil && !p.resize(m, p.ownSize(m)) {
		return false
	}
	if stable != nil && canary != nil {
		able := p.canTakeOver(m, stable, canary)
		if frozen := len(m.Services) == 0 || p.freeze(m); !m.Leaving && (!able || !frozen) && !p.overdue() {
			return false
		}
	}
	m.Leaving, m.Weight, m.Headers = true, 0, nil
	return true
}

// canTakeOver sheds canary pods one for one while a workload that was shrunk grows back.
func (p *planner) canTakeOver(m *Member, stable, canary *workload) bool {
	needed := min(stable.Spec.Replicas, 1)
	if m.Resized && m.Router == ByReplicas {
		needed = stable.Spec.Replicas
	}
	if m.Leaving || canary.available() == 0 || stable.observed() && stable.available() >= needed {
		return true
	}
	if m.Router == ByReplicas && m.Resized && stable.uniform() && stable.Status.Replicas == needed {
		p.resizeCanary(canary, min(canary.Spec.Replicas, needed-stable.available()))
	}
	return p.wait("%d of %d stable pods of %s are available", stable.available(), stable.Spec.Replicas, m.Name)
}

// dismiss deletes a member's canary, and waits until its pods have gone.
func (p *planner) dismiss(m *Member) bool {
	if !m.Gone && !m.isStatefulSet() {
		if !p.absent(m.beside(deploymentKind, m.Canary)) {
			return false
		}
		if (p.world.canary(m) != nil || p.world.objects[podsKey(m)] != nil) && !p.overdue() {
			return p.poll("the canary pods of %s are ending", m.Name)
		}
	}
	m.Gone, m.Hash = true, ""
	return true
}

func (p *planner) share(m *Member) Share {
	stable := p.world.stable(m)
	share := Share{StablePods: stable.available(), CanaryPods: p.world.canary(m).available(), Real: m.Weight}
	if m.isStatefulSet() && m.Rolled && stable != nil && p.Phase != Aborting {
		share.CanaryPods = max(stable.Status.Updated-(stable.Status.Replicas-stable.available()), 0)
		share.StablePods -= share.CanaryPods
	}
	byPods := m.Router == ByReplicas && !m.Leaving || m.Router == BySelector && m.Weight%whole != 0
	if all := share.StablePods + share.CanaryPods; byPods && all > 0 {
		share.Real = int((whole*share.CanaryPods + all/2) / all)
	}
	return share
}
