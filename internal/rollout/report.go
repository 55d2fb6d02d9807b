package rollout

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lateen-dev/lateen/internal/probe"
)

// Report is what was last seen. It is for people: it is stored at leisure, and decides nothing.
type Report struct {
	Waiting string        `json:"waiting,omitempty"`
	Shares  []Share       `json:"shares,omitempty"`
	Probes  []ProbeReport `json:"probes,omitempty"`
}

// Share is how a member's pods and traffic are divided. Shares are in the order of Members.
type Share struct {
	StablePods int32 `json:"stablePods"`
	CanaryPods int32 `json:"canaryPods"`
	// Real is the percentage of traffic that the canary gets, by the router or the available pods.
	Real int `json:"real"`
}

// ProbeReport is where a probe stands in this round.
type ProbeReport struct {
	Name    string         `json:"name"`
	Verdict probe.Verdict  `json:"verdict"`
	Summary string         `json:"summary"`
	Recent  []probe.Sample `json:"recent,omitempty"`
}

// Kind is "canary" or "blue-green".
func (r *Record) Kind() string {
	if r.Strategy.BlueGreen {
		return "blue-green"
	}
	return "canary"
}

// Asked returns the percentage of traffic that the release means its canaries to have.
func (r *Record) Asked() int {
	if r.Phase != Staging && r.Phase != Promoting {
		return 0
	}
	return r.stage().Weight
}

// Summary says in one line where the release stands.
func (r *Record) Summary() string {
	var names []string
	for _, m := range r.Members {
		names = append(names, m.Name)
	}
	subject, state := strings.Join(names, ", "), string(r.Phase)
	switch {
	case r.Phase == Promoted:
		return "promoted " + subject
	case r.Phase == RolledBack:
		return fmt.Sprintf("rolled %s back to %s: %s", subject, cmp.Or(r.Members[0].StableRevision, "what it was"), r.Failure)
	case r.Failure != "":
		state = "rolling back"
	case r.Phase == Staging:
		state = fmt.Sprintf("stage %d of %d, %d%%", r.Stage+1, len(r.Strategy.Stages), r.Asked())
	}
	if r.Report.Waiting != "" {
		state += ": " + r.Report.Waiting
	}
	return state
}
