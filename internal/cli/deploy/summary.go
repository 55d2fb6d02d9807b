package deploy

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

// Summary is an Application or WorkflowRun as a list shows it.
type Summary struct {
	State
	Kind string
	// Message is why it has failed, or has not ended.
	Message string
	// Healthy of the Components are so, each counted once for every place that it is in.
	Healthy, Components int
}

// SummaryOf sums up an Application or WorkflowRun.
func SummaryOf(owner client.Object) Summary {
	state := StateOf(owner)
	summary := Summary{State: state, Kind: kindOf(owner), Message: state.Problem}
	summary.Phase = cmp.Or(state.Phase, "new")
	if state.Outcome == Underway || state.Outcome == Unseen {
		summary.Message = holdUp(owner)
	}
	if app, ok := owner.(*v1beta1.Application); ok {
		summary.Components = len(app.Status.Services)
		for _, component := range app.Status.Services {
			if component.Healthy {
				summary.Healthy++
			}
		}
	}
	return summary
}

// Title names an Application or WorkflowRun for people.
func Title(owner client.Object) string {
	if owner.GetNamespace() == metav1.NamespaceDefault {
		return kindOf(owner) + " " + owner.GetName()
	}
	return kindOf(owner) + " " + owner.GetNamespace() + "/" + owner.GetName()
}

// kindOf goes by the Go type, since a client leaves the kind of what it reads empty.
func kindOf(owner client.Object) string {
	if _, ok := owner.(*v1alpha1.WorkflowRun); ok {
		return "WorkflowRun"
	}
	return "Application"
}
