package rollouts_test

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/lateen-dev/lateen/internal/rollout"
)

// checker holds what the invariants need to remember between writes.
type checker struct {
	// last is from after the previous write, and base from when the present release was opened.
	last, base *snapshot
	// promoting is set once the present release has begun its promotion.
	promoting bool
	// exposedAt is the last time that a route or the Service was seen to lead to the canary.
	exposedAt time.Time
	// resumes counts the user's, and approvals the gates that releases have passed.
	resumes, approvals int
	// broken excuses I14 in a test that takes the pods away itself.
	broken bool

	violations []string
}

func (c *checker) require(holds bool, format string, args ...any) {
	if !holds {
		c.violations = append(c.violations, fmt.Sprintf(format, args...))
	}
}

// check returns the invariants that a write has broken.
func (c *checker) check(now *snapshot, line string) []string {
	before := c.last
	c.last, c.violations = now, nil
	if before == nil || now.record == nil {
		return nil
	}
	if before.record == nil || before.record.ID != now.record.ID {
		c.base, c.promoting = now, false
		return nil
	}
	c.promoting = c.promoting || now.record.Phase == rollout.Promoting || now.record.Phase == rollout.Closing && now.record.Failure == ""
	c.decisions(before.record, now.record)
	c.require(!strings.Contains(line, "horizontalpodautoscalers") || now.record.Phase.Ended(), "I12: an autoscaler was written")
	c.require(len(now.autoscalers) <= 1, "I12: an autoscaler was copied")
	c.require(len(now.canaries) <= 1, "I11: there are two canaries")
	if !now.record.Phase.Ended() && !c.broken {
		c.stableIsUntouched(now)
		c.traffic(before, now)
		if now.stable != nil {
			c.isolation(before, now)
			c.capacity(before, now)
		}
	}
	return c.violations
}

func (c *checker) decisions(before, now *rollout.Record) {
	c.require(before.Failure == "" || now.Failure == before.Failure && now.Phase != rollout.Staging && now.Phase != rollout.Promoting, "I10: an aborted release was revived")
	stageEnded := before.Phase == rollout.Staging && before.Claim.Digest == now.Claim.Digest && (now.Stage > before.Stage || now.Phase == rollout.Promoting)
	if !stageEnded {
		return
	}
	if before.Strategy.Stages[before.Stage].Approval {
		c.approvals++
		c.require(c.approvals <= c.resumes, "I9: %d gates were opened by %d resumes", c.approvals, c.resumes)
	}
	pause, _ := time.ParseDuration(string(before.Strategy.Stages[before.Stage].Pause))
	c.require(time.Since(before.Confirmed) >= pause, "I14: a pause was cut short")
	for _, report := range now.Report.Probes {
		last := report.Recent[len(report.Recent)-1]
		c.require(report.Verdict == "passed" && last.Time.After(before.Confirmed), "I8: a stage ended on %+v", report)
	}
}

func (c *checker) stableIsUntouched(now *snapshot) {
	for _, pod := range now.pods {
		for _, variable := range pod.Spec.Containers[0].Env {
			if ref := variable.ValueFrom.ConfigMapKeyRef; ref != nil {
				_, exists := now.configMaps[ref.Name]
				c.require(exists, "I13: the pod %s refers to %s, which is gone", pod.Name, ref.Name)
			}
		}
	}
	if c.promoting {
		return
	}
	c.require(reflect.DeepEqual(now.configMaps["settings"].Data, c.base.configMaps["settings"].Data), "I13: the stable config changed")
	kept := func(pod corev1.Pod) bool {
		return slices.ContainsFunc(now.pods, func(other corev1.Pod) bool { return other.UID == pod.UID && other.DeletionTimestamp == nil })
	}
	member := now.record.Members[0]
	for _, pod := range c.base.pods {
		if now.set != nil {
			ordinal, _ := strconv.Atoi(pod.Labels[appsv1.PodIndexLabel])
			c.require(kept(pod) || member.Rolled && ordinal >= int(member.Partition) || now.record.Failure != "" && ordinal >= int(member.Partition), "I1: the pod %s below the partition was replaced", pod.Name)
		} else if !member.Resized && isReady(pod) && len(now.autoscalers) == 0 {
			c.require(kept(pod), "I1: the stable pod %s was replaced", pod.Name)
		}
	}
	if now.stable != nil {
		c.require(reflect.DeepEqual(now.stable.Spec.Template, c.base.stable.Spec.Template), "I1: the stable template changed")
	}
}

func (c *checker) traffic(before, now *snapshot) {
	was, _ := before.routing()
	weight, leads := now.routing()
	c.require(len(now.selected("shop")) > 0, "I3, I14: the Service has no ready pod")
	c.require(weight == 0 || len(now.selected("shop-canary")) > 0, "I3, I14: traffic goes to a canary with no ready pod")
	if weight > was {
		canary := now.canaries[0]
		size := now.record.Members[0].Size
		c.require(size > 0 && canary.Status.AvailableReplicas >= size && canary.Status.ObservedGeneration == canary.Generation, "I3: the weight rose with %+v", canary.Status)
		c.require(weight <= now.record.Strategy.Stages[now.record.Stage].Weight, "I7: the weight is %d in stage %d", weight, now.record.Stage)
	}
	for _, route := range now.routes {
		c.require(share(route.Spec.Rules[1], "other") == 20, "I7: another backend's share changed")
	}
	for _, backend := range now.backends() {
		_, exists := now.services[backend]
		c.require(exists, "I4: a route names the missing Service %s", backend)
	}
	if len(now.canaries) < len(before.canaries) && *before.canaries[0].Spec.Replicas > 0 && before.ready(true) > 0 {
		c.require(!leads && !slices.ContainsFunc(now.selected("shop"), isCanary) && time.Since(c.exposedAt) >= drain, "I4: the canary was deleted %s after its last traffic", time.Since(c.exposedAt))
	}
	if _, led := before.routing(); led || slices.ContainsFunc(before.selected("shop"), isCanary) {
		c.exposedAt = time.Now()
	}
}

func (c *checker) isolation(before, now *snapshot) {
	ofCanary := func(pod string) bool { return strings.Contains(pod, "-canary-") }
	member := now.record.Members[0]
	if apart := member.Router == rollout.ByHTTPRoute || member.Router == rollout.ByIngress || member.Router == rollout.BySelector && now.record.Stage == 0; apart && !c.promoting {
		c.require(!slices.ContainsFunc(now.endpoints("shop"), ofCanary), "I2: a canary pod is among the stable endpoints")
	}
	c.require(!slices.ContainsFunc(now.endpoints("shop-canary"), func(pod string) bool { return !ofCanary(pod) }), "I2: a stable pod is among the canary's endpoints")
	if now.pin() != "" {
		c.require(now.stable.Spec.Paused, "I5: the Service is pinned to a Deployment that is not paused")
		for _, pod := range now.pods {
			c.require(isCanary(pod) || !isReady(pod) || pod.Labels[hashLabel] == now.pin(), "I5: the pin leaves out the stable pod %s", pod.Name)
		}
	}
	if before.pin() != "" {
		c.require(reflect.DeepEqual(now.stable.Spec.Template, before.stable.Spec.Template), "I5: the template changed under a pin")
	}
}

func (c *checker) capacity(before, now *snapshot) {
	was, is, n := *before.stable.Spec.Replicas, *now.stable.Spec.Replicas, *c.base.stable.Spec.Replicas
	c.require(is == was || len(now.autoscalers) == 0, "I12: an autoscaler's target went from %d to %d replicas", was, is)
	if is < was && !c.promoting {
		c.require(now.record.Members[0].Router == rollout.ByReplicas, "I6: stable shrank in a routed stage")
		c.require(is+now.ready(true) >= n, "I6: stable shrank to %d beside %d canary pods", is, now.ready(true))
	}
	if len(now.canaries) == 1 && len(before.canaries) == 1 && len(now.autoscalers) == 0 {
		size := *now.canaries[0].Spec.Replicas
		c.require(size >= *before.canaries[0].Spec.Replicas || size+now.ready(false) >= n, "I6: the canary shrank to %d beside %d stable pods", size, now.ready(false))
	}
}
