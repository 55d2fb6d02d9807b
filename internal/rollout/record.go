package rollout

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/probe"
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

// Router is what splits a workload's traffic.
type Router string

// The routers.
const (
	ByReplicas  Router = "replicas"
	ByHTTPRoute Router = "httpRoute"
	ByIngress   Router = "ingress"
	BySelector  Router = "selector"
)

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

// Claim is the call that a release answers to.
type Claim struct {
	Run    string `json:"run"`
	Step   string `json:"step"`
	StepID string `json:"stepID"`
	Call   string `json:"call"`
	// Digest is a hash of the call's strategy.
	Digest string `json:"digest"`
	// Earlier lists the calls of the same step that have left the release open.
	Earlier []string `json:"earlier,omitempty"`
}

// Object is the identity of an object.
type Object struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
}

func objectOf(ref clusters.Ref) Object {
	return Object{APIVersion: ref.Kind.GroupVersion().String(), Kind: ref.Kind.Kind, Namespace: ref.Namespace, Name: ref.Name}
}

func (o Object) ref() clusters.Ref {
	return clusters.Ref{Kind: schema.FromAPIVersionAndKind(o.APIVersion, o.Kind), Namespace: o.Namespace, Name: o.Name}
}

// beside returns the identity of another object in the same namespace.
func (o Object) beside(kind schema.GroupVersionKind, name string) clusters.Ref {
	return clusters.Ref{Kind: kind, Namespace: o.Namespace, Name: name}
}

// Member is a workload that a release replaces.
type Member struct {
	Object
	Component string `json:"component"`
	// StableRevision is the ApplicationRevision that the workload was at.
	StableRevision string `json:"stableRevision,omitempty"`
	// Essence is a hash of the new pod template.
	Essence string `json:"essence"`
	// ID is the value of LabelCanary, and Canary the name of the Deployment that has it. A StatefulSet has neither.
	ID       string    `json:"id,omitempty"`
	Canary   string    `json:"canary,omitempty"`
	Router   Router    `json:"router"`
	Services []Service `json:"services,omitempty"`
	// OldChecksum and NewChecksum are AnnotationChecksum before and after promotion.
	OldChecksum string `json:"oldChecksum,omitempty"`
	NewChecksum string `json:"newChecksum,omitempty"`

	// Hash is the pod-template-hash on which the workload is paused, and StablePods matches the
	// names of the pods that it had at first.
	Hash       string `json:"hash,omitempty"`
	StablePods string `json:"stablePods,omitempty"`
	// Replicas is the workload's own size, once the release has Resized it.
	Replicas int32 `json:"replicas,omitempty"`
	Resized  bool  `json:"resized,omitempty"`
	// Size is the number of canary pods in this stage, and Partition that of a StatefulSet's others.
	Size      int32 `json:"size,omitempty"`
	Partition int32 `json:"partition,omitempty"`
	// Weight and Headers are the most that a router may send to the canary.
	Weight  int               `json:"weight,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	// Rolled is set while the workload itself may have the new template.
	Rolled bool `json:"rolled,omitempty"`
	// Leaving is set once the workload is to take all traffic, and Gone once no canary pod is left.
	Leaving bool `json:"leaving,omitempty"`
	Gone    bool `json:"gone,omitempty"`
}

func (m *Member) isStatefulSet() bool { return m.Kind == statefulSetKind.Kind }

func (m *Member) diverts() bool { return m.Weight > 0 || len(m.Headers) > 0 }

// Service is a Service that selects a member's pods, and the one that selects only its canary pods.
type Service struct {
	Name   string `json:"name"`
	Canary string `json:"canary"`
}

// Config is a ConfigMap or Secret that a release changes, and the copy that its canaries use.
type Config struct {
	Object
	Essence string `json:"essence"`
	Copy    string `json:"copy"`
}

// Route is an HTTPRoute with its own rules, or an Ingress with the name of its canary.
type Route struct {
	Object
	Rules  json.RawMessage `json:"rules,omitempty"`
	Canary string          `json:"canary,omitempty"`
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

func (r *Record) stage() Stage { return r.Strategy.Stages[r.Stage] }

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

// held lists the objects that the release marks or replaces, and that nothing else may write meanwhile.
func (r *Record) held() (refs []clusters.Ref) {
	for _, m := range r.Members {
		refs = append(refs, m.ref())
		for _, service := range m.Services {
			refs = append(refs, m.beside(serviceKind, service.Name))
		}
	}
	for _, config := range r.Configs {
		refs = append(refs, config.ref())
	}
	for _, route := range r.Routes {
		refs = append(refs, route.ref())
	}
	return refs
}

func (r *Record) holds(ref clusters.Ref) bool {
	return slices.ContainsFunc(r.held(), func(held clusters.Ref) bool { return held.Key() == ref.Key() })
}

// scaffolding lists the objects that exist only for the release.
func (r *Record) scaffolding() (refs []clusters.Ref) {
	for _, route := range r.Routes {
		if route.Canary != "" {
			refs = append(refs, route.beside(ingressKind, route.Canary))
		}
	}
	for _, m := range r.Members {
		if m.Canary != "" {
			refs = append(refs, m.beside(deploymentKind, m.Canary))
		}
		for _, service := range m.Services {
			refs = append(refs, m.beside(serviceKind, service.Canary))
		}
	}
	for _, config := range r.Configs {
		refs = append(refs, config.beside(config.ref().Kind, config.Copy))
	}
	return refs
}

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
