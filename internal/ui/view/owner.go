// Package view turns what a cluster stores into what the dashboard shows. It reads nothing itself.
package view

import (
	"cmp"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/operate"
)

// The kinds of owner.
const (
	Application = "Application"
	WorkflowRun = "WorkflowRun"
)

// Tone is the colour and the mark that go with a phase.
type Tone string

// The tones.
const (
	Good    Tone = "good"
	Busy    Tone = "busy"
	Waiting Tone = "waiting"
	Bad     Tone = "bad"
	Idle    Tone = "idle"
)

// rowMessageWidth keeps a long list small.
const rowMessageWidth = 200

// Row is an owner in the list. Times, here and elsewhere, are Unix milliseconds, or 0 for none.
type Row struct {
	Key        string `json:"key"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
	Phase      string `json:"phase"`
	Tone       Tone   `json:"tone"`
	Message    string `json:"message,omitempty"`
	Healthy    int    `json:"healthy"`
	Components int    `json:"components"`
	Created    int64  `json:"created"`
}

// RowOf judges an owner as `lateen ls` does.
func RowOf(owner client.Object) Row {
	row := fullRow(owner)
	row.Message = display.Shorten(row.Message, rowMessageWidth)
	return row
}

func fullRow(owner client.Object) Row {
	summary, run := deploy.SummaryOf(owner), operate.ProgressOf(owner)
	row := Row{
		Key:  summary.Kind + "/" + client.ObjectKeyFromObject(owner).String(),
		Kind: summary.Kind, Namespace: owner.GetNamespace(), Name: owner.GetName(),
		Phase: summary.Phase, Tone: Busy, Message: summary.Message,
		Healthy: summary.Healthy, Components: summary.Components, Created: millis(owner.GetCreationTimestamp().Time),
	}
	switch {
	case summary.Outcome == deploy.Succeeded:
		row.Tone = Good
	case summary.Outcome == deploy.Refused:
		row.Phase, row.Tone = "refused", Bad
	case summary.Outcome == deploy.Failed, summary.Phase == string(v1beta1.PhaseUnhealthy):
		row.Tone = Bad
	case run != nil && run.Suspend:
		row.Tone = Waiting
	}
	return row
}

// Owner is the head of an owner's page.
type Owner struct {
	Row
	// Version must come back with each action.
	Version  string `json:"version"`
	Revision string `json:"revision,omitempty"`
	Run      *Run   `json:"run,omitempty"`
}

// Run is where the workflow stands.
type Run struct {
	Suspended bool  `json:"suspended"`
	Finished  bool  `json:"finished"`
	Started   int64 `json:"started"`
	Ended     int64 `json:"ended"`
}

// OwnerOf describes an Application or WorkflowRun.
func OwnerOf(owner client.Object) Owner {
	head := Owner{Row: fullRow(owner), Version: VersionOf(owner)}
	if app, ok := owner.(*v1beta1.Application); ok && app.Status.LatestRevision != nil {
		head.Revision = app.Status.LatestRevision.Name
	}
	if run := operate.ProgressOf(owner); run != nil {
		head.Run = &Run{Suspended: run.Suspend, Finished: run.Finished, Started: millis(run.StartTime.Time), Ended: millis(run.EndTime.Time)}
	}
	return head
}

// VersionOf changes with an owner's spec and with each new run, but not as a run goes on.
func VersionOf(owner client.Object) string {
	run := cmp.Or(operate.ProgressOf(owner), &v1alpha1.Progress{})
	return fmt.Sprintf("%s/%d/%d", owner.GetUID(), owner.GetGeneration(), millis(run.StartTime.Time))
}

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}
