// Package rollout carries out canary and blue-green releases.
//
// A release is a [Record] in a ConfigMap. A planner, which reads and writes nothing, turns the
// record and the objects as they are into the next record and the next writes. The [Keeper] of an
// Application stores that record first and then makes the writes, so a crash at any point leaves a
// state from which the same planner goes on. Steps only open a release, approve it and wait for it.
package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/lateen-dev/lateen/internal/probe"
)

// The limits of a strategy.
const (
	maxStages  = 100
	maxProbes  = 20
	maxHeaders = 8
)

// whole is the weight of all traffic.
const whole = 100

// Strategy is how a release proceeds. Its CUE form is #Canary in `vela/rollout`.
type Strategy struct {
	Traffic Traffic `json:"traffic,omitzero"`
	Stages  []Stage `json:"stages"`
	// Analysis is sampled in every stage but a preview, and during promotion.
	Analysis []probe.Spec `json:"analysis,omitempty"`
	// Preview is sampled in the first stage of a blue-green release.
	Preview   []probe.Spec `json:"preview,omitempty"`
	BlueGreen bool         `json:"blueGreen,omitempty"`
	// StayOpen leaves the release at its last stage, for a later step to continue.
	StayOpen   bool `json:"stayOpen,omitempty"`
	KeepStable bool `json:"keepStable,omitempty"`

	OnFailure        Reaction `json:"onFailure,omitempty"`
	OnInconclusive   Reaction `json:"onInconclusive,omitempty"`
	ProgressDeadline Duration `json:"progressDeadline,omitempty"`
	Settle           Duration `json:"settle,omitempty"`
	Drain            Duration `json:"drain,omitempty"`
}

// Traffic says what splits the requests. With none of its first three fields, that is the routes
// which the components render, or else the numbers of pods.
type Traffic struct {
	HTTPRoute string    `json:"httpRoute,omitempty"`
	Ingress   string    `json:"ingress,omitempty"`
	Replicas  *struct{} `json:"replicas,omitempty"`
	// Services and IgnoreServices name Services that select the pods and are not the Application's.
	Services       []string `json:"services,omitempty"`
	IgnoreServices []string `json:"ignoreServices,omitempty"`
}

// Stage is one share of the traffic, and what must hold before the next.
type Stage struct {
	Weight int `json:"weight"`
	// Replicas is the canary's size, or a percentage of the stable size. By default it follows Weight.
	Replicas *intstr.IntOrString `json:"replicas,omitempty"`
	// Headers sends the requests that have all of them to the canary, whatever the weight.
	Headers  map[string]string `json:"headers,omitempty"`
	Pause    Duration          `json:"pause,omitempty"`
	Approval bool              `json:"approval,omitempty"`
}

// Reaction is what a failed stage leads to.
type Reaction string

// The reactions. The default is to roll back.
const (
	RollBack Reaction = "rollback"
	Suspend  Reaction = "suspend"
)

// Duration is a text such as "90s". It is empty for the default.
type Duration string

func (d Duration) or(fallback time.Duration) time.Duration {
	if parsed, err := time.ParseDuration(string(d)); err == nil {
		return parsed
	}
	return fallback
}

func (d Duration) validate(field string) error {
	if parsed, err := time.ParseDuration(string(d)); d != "" && (err != nil || parsed < 0) {
		return fmt.Errorf("%s: %q is not a duration such as 30s or 5m", field, d)
	}
	return nil
}

func (s Strategy) deadline() time.Duration { return s.ProgressDeadline.or(10 * time.Minute) }
func (s Strategy) settle() time.Duration   { return s.Settle.or(10 * time.Second) }
func (s Strategy) drain() time.Duration    { return s.Drain.or(30 * time.Second) }

// Cutover is what sets a blue-green release apart.
type Cutover struct {
	Approval bool     `json:"approval"`
	Hold     Duration `json:"hold"`
	Overlap  Duration `json:"overlap"`
}

// Stages spells a cutover as stages, in all of which green is at full size: a preview, an overlap
// if there is one, and the hold.
func (c Cutover) Stages() ([]Stage, error) {
	full := new(intstr.FromString("100%"))
	stages := []Stage{{Replicas: full, Approval: c.Approval}}
	if c.Overlap.or(0) > 0 {
		stages = append(stages, Stage{Weight: whole / 2, Replicas: full, Pause: c.Overlap})
	}
	return append(stages, Stage{Weight: whole, Replicas: full, Pause: c.Hold}), cmp.Or(c.Hold.validate("hold"), c.Overlap.validate("overlap"))
}

// Validate returns the first thing that makes no sense, whatever the cluster holds.
func (s Strategy) Validate() error {
	routers := 0
	for _, named := range []bool{s.Traffic.HTTPRoute != "", s.Traffic.Ingress != "", s.Traffic.Replicas != nil} {
		if named {
			routers++
		}
	}
	switch {
	case routers > 1:
		return errors.New("traffic: httpRoute, ingress and replicas exclude each other")
	case len(s.Stages) == 0:
		return errors.New("stages: there must be at least one")
	case len(s.Stages) > maxStages:
		return fmt.Errorf("stages: there are %d, and the limit is %d", len(s.Stages), maxStages)
	case s.deadline() == 0:
		return errors.New("progressDeadline: must be above 0")
	}
	for i, stage := range s.Stages {
		if err := stage.validate(); err != nil {
			return fmt.Errorf("stages[%d].%w", i, err)
		}
		if i > 0 && stage.Weight < s.Stages[i-1].Weight {
			return fmt.Errorf("stages[%d].weight: %d is below the %d of the stage before, and weights may not fall", i, stage.Weight, s.Stages[i-1].Weight)
		}
	}
	var routerErr error
	if s.Traffic.Replicas != nil {
		routerErr = s.suits(ByReplicas)
	} else if s.Traffic.Ingress != "" {
		routerErr = s.suits(ByIngress)
	}
	return cmp.Or(routerErr, s.ProgressDeadline.validate("progressDeadline"), s.Settle.validate("settle"), s.Drain.validate("drain"),
		validateProbes("analysis", s.Analysis), validateProbes("preview", s.Preview))
}

func (s Stage) validate() error {
	if s.Weight < 0 || s.Weight > whole {
		return fmt.Errorf("weight: %d is not between 0 and 100", s.Weight)
	}
	if s.Replicas != nil {
		if size, err := intstr.GetScaledValueFromIntOrPercent(s.Replicas, whole, true); err != nil || size < 1 {
			return fmt.Errorf("replicas: %q is neither a number nor a percentage above 0", s.Replicas)
		}
	}
	if len(s.Headers) > maxHeaders {
		return fmt.Errorf("headers: there are %d, and the limit is %d", len(s.Headers), maxHeaders)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		if value := s.Headers[name]; len(validation.IsHTTPHeaderName(name)) > 0 || value == "" || strings.ContainsAny(value, "\r\n") {
			return fmt.Errorf("headers: %q needs a name of letters, digits and hyphens, and a value of one line", name)
		}
	}
	return s.Pause.validate("pause")
}

// suits refuses the stages that a router cannot carry out.
func (s Strategy) suits(router Router) error {
	for i, stage := range s.Stages {
		switch {
		case router == ByReplicas && len(stage.Headers) > 0:
			return fmt.Errorf("stages[%d].headers: only an HTTPRoute or an Ingress can route by header", i)
		case router == ByReplicas && stage.Weight == 0 && stage.Replicas == nil:
			return fmt.Errorf("stages[%d].weight: without an HTTPRoute or an Ingress every pod takes traffic, so it cannot be 0", i)
		case router == ByIngress && len(stage.Headers) > 1:
			return fmt.Errorf("stages[%d].headers: ingress-nginx routes by one header only", i)
		}
	}
	return nil
}

func validateProbes(field string, specs []probe.Spec) error {
	if len(specs) > maxProbes {
		return fmt.Errorf("%s: there are %d probes, and the limit is %d", field, len(specs), maxProbes)
	}
	everything := (&Member{Services: []Service{{Name: "stable", Canary: "canary"}}}).variables()
	for i, spec := range specs {
		_, unknown := spec.Expand(everything)
		if err := cmp.Or(spec.Validate(), unknown); err != nil {
			return fmt.Errorf("%s[%d]: %w", field, i, err)
		}
	}
	return nil
}

// size returns how many canary pods a stage has beside n stable ones. With added, the canary
// takes its share by adding to the stable pods, and not by replacing some.
func (s Stage) size(n int32, added bool) int32 {
	var size int32
	switch weight := int32(s.Weight); {
	case s.Replicas != nil:
		scaled, _ := intstr.GetScaledValueFromIntOrPercent(s.Replicas, int(n), true) // it is validated
		size = int32(scaled)
	case weight == whole:
		size = n
	case added:
		size = min(n, (n*weight+whole-weight-1)/(whole-weight))
	default:
		size = (n*weight + whole - 1) / whole
	}
	return max(size, 1)
}

// public leaves out the probes, into which a step's inputs may have put secrets.
func (s Strategy) public() Strategy {
	s.Analysis, s.Preview = nil, nil
	return s
}
