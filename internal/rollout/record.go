package rollout

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

const (
	// LabelRelease holds a release's id, on its record's ConfigMap and on the Secret beside that.
	LabelRelease = "lateen.dev/release"
	// LabelCanary marks the canary pods of one workload in one release.
	LabelCanary = "lateen.dev/canary"
	// AnnotationChecksum on a pod template makes a change of config alone replace the pods.
	AnnotationChecksum = "lateen.dev/config-checksum"
	// AnnotationStrategy on a workload holds a Strategy, by which any step that applies it releases it.
	AnnotationStrategy = "lateen.dev/release-strategy"

	// Format is the version of the record that this build writes, and the latest that it reads.
	Format    = 1
	recordKey = "release"
)

// Phase is where a release stands.
type Phase string

// The phases. A release goes from Preparing to Closing, or from one of the first three by way of
// Aborting, and ends as Promoted or RolledBack.
const (
	Preparing  Phase = "preparing"
	Staging    Phase = "staging"
	Promoting  Phase = "promoting"
	Draining   Phase = "draining"
	Aborting   Phase = "aborting"
	Closing    Phase = "closing"
	Promoted   Phase = "promoted"
	RolledBack Phase = "rolledBack"
)

// Ended reports whether nothing of the release is left but its record.
func (p Phase) Ended() bool { return p == Promoted || p == RolledBack }

func (p Phase) canAbort() bool { return p == Preparing || p == Staging || p == Promoting }

// Record is all that is decided of a release. It holds no manifest, no probe and no Secret's data.
type Record struct {
	Format int `json:"format"`
	// ID is a hash of the new pod templates and their config.
	ID       string   `json:"id"`
	Claim    Claim    `json:"claim"`
	Strategy Strategy `json:"strategy"`
	// Components are all that the step was given, with a member or not.
	Components []string  `json:"components"`
	Members    []*Member `json:"members"`
	Configs    []Config  `json:"configs,omitempty"`
	Routes     []*Route  `json:"routes,omitempty"`

	Phase Phase `json:"phase"`
	// Stage indexes Strategy.Stages. Round counts the times that any stage was begun, and a sample
	// counts only in its own.
	Stage int `json:"stage"`
	Round int `json:"round"`
	// Since is when the present wait for the cluster began, Ready when the stage's pods were all
	// available, and Confirmed when the routers had taken the present weights.
	Since     time.Time `json:"since"`
	Ready     time.Time `json:"ready,omitzero"`
	Confirmed time.Time `json:"confirmed,omitzero"`
	// Parked is set once the last stage of a strategy that stays open has ended.
	Parked bool `json:"parked,omitempty"`
	// Exposed is set once a canary Deployment may have had a request.
	Exposed bool `json:"exposed,omitempty"`
	// Gate is the question that the release has put. Gates counts those so far.
	Gate  *Gate `json:"gate,omitempty"`
	Gates int   `json:"gates,omitempty"`
	// Interferences counts the times that another writer undid a pin, a weight or a partition.
	Interferences int `json:"interferences,omitempty"`
	// Failure says why the release was aborted.
	Failure string `json:"failure,omitempty"`

	Report Report `json:"report,omitzero"`
}

// Question is what a resume would mean.
type Question string

// The questions.
const (
	Approve       Question = "approve"
	Retry         Question = "retry"
	ApplyDirectly Question = "applyDirectly"
)

// Gate is a question that holds a release until its step is resumed.
type Gate struct {
	Question Question `json:"question"`
	Message  string   `json:"message"`
	Passed   bool     `json:"passed,omitempty"`
}

// Read returns the record in the data of a ConfigMap that has the label LabelRelease.
func Read(data map[string]string) (*Record, error) {
	text := []byte(data[recordKey])
	var version struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(text, &version); err != nil {
		return nil, fmt.Errorf("read the record of a release: %w", err)
	}
	if version.Format < 1 || version.Format > Format {
		return nil, fmt.Errorf("the record of a release has format %d, and this version of Lateen reads up to %d", version.Format, Format)
	}
	record := &Record{}
	if err := json.Unmarshal(text, record); err != nil {
		return nil, fmt.Errorf("read the record of a release: %w", err)
	}
	if record.Stage < 0 || record.Stage >= len(record.Strategy.Stages) || len(record.Members) == 0 || slices.Contains(record.Members, nil) || slices.Contains(record.Routes, nil) {
		return nil, fmt.Errorf("the record of the release %s lacks its stage, a workload or a route", record.ID)
	}
	return record, nil
}

// clone returns a record that may be changed. What the planner only ever replaces is shared.
func (r *Record) clone() *Record {
	cloned := *r
	cloned.Members, cloned.Routes = cloneEach(r.Members), cloneEach(r.Routes)
	if r.Gate != nil {
		cloned.Gate = new(*r.Gate)
	}
	return &cloned
}

func cloneEach[T any](items []*T) (cloned []*T) {
	for _, item := range items {
		cloned = append(cloned, new(*item))
	}
	return cloned
}

func (r *Record) stage() Stage { return r.Strategy.Stages[r.Stage] }

// beginStage makes a stage the present one. What routers send stays as it is until its pods are ready.
func (r *Record) beginStage(stage int, now time.Time) {
	r.enter(Staging, now)
	r.Stage, r.Parked = stage, false
	r.beginRound()
	for _, m := range r.Members {
		m.Size = 0
	}
}

func (r *Record) beginRound() {
	r.Round++
	r.Ready, r.Confirmed = time.Time{}, time.Time{}
}

func (r *Record) enter(phase Phase, now time.Time) { r.Phase, r.Since, r.Gate = phase, now, nil }

// abort is final. It does nothing once the workloads have been promoted.
func (r *Record) abort(why string, now time.Time) {
	if r.Phase.canAbort() {
		r.enter(Aborting, now)
		r.Failure, r.Confirmed, r.Parked = why, time.Time{}, false
	}
}

// sampledFrom is when the stage's traffic has settled, and its pause and its probes begin.
func (r *Record) sampledFrom() time.Time { return r.Confirmed.Add(r.Strategy.settle()) }
