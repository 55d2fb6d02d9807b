package ui

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/ui/view"
)

const maxCommandSize = 64 << 10

var errOutdated = errors.New("it has changed since the page showed it, so nothing was done")

// command is the body of an action. It repeats what the user was looking at, so that a late or
// second click cannot approve, end or undo something else.
type command struct {
	Version string `json:"version"`
	Step    string `json:"step"`
	// Gate is the step's own, for an approval.
	Gate string `json:"gate"`
}

// versionGuard refuses to read an owner again once it has left the version that the page showed.
// After a conflict, a command would otherwise be carried out on whatever is read then.
type versionGuard struct {
	client.Client
	owner   client.Object
	version string
}

func (g versionGuard) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	err := g.Client.Get(ctx, key, into, options...)
	if err == nil && into == g.owner && view.VersionOf(into) != g.version {
		return errOutdated
	}
	return err
}

func (s *Server) act(ctx context.Context, r *http.Request, owner client.Object) (any, error) {
	var given command
	if err := json.NewDecoder(io.LimitReader(r.Body, maxCommandSize)).Decode(&given); err != nil {
		return nil, apierrors.NewBadRequest(fmt.Sprintf("expected a JSON object of at most %d KiB: %v", maxCommandSize>>10, err))
	}
	if given.Version != view.VersionOf(owner) {
		return nil, errOutdated
	}
	c := versionGuard{Client: s.options.Client, owner: owner, version: given.Version}
	edit := func(done string, edit operate.Edit) (any, error) {
		_, err := operate.Apply(ctx, c, owner, edit)
		return message{done}, err
	}
	switch action := r.PathValue("action"); action {
	case "approve":
		return edit("Approved "+given.Step, given.approve)
	case "resume":
		return edit("Resumed", resume)
	case "suspend":
		return edit("Suspended", operate.Suspend(""))
	case "terminate":
		return edit("Terminated", operate.Terminate)
	case "restart":
		if given.Step == "" {
			return message{"Restarted"}, operate.Restart(ctx, c, owner)
		}
		return message{"Restarted from " + given.Step}, operate.RestartFrom(ctx, c, owner, given.Step)
	case "rollback":
		app, err := application(owner)
		if err != nil {
			return nil, err
		}
		revision, err := operate.Rollback(ctx, c, app)
		return message{"Rolled back to the spec of " + revision}, err
	default:
		return nil, apierrors.NewBadRequest(fmt.Sprintf("there is no action %q", action))
	}
}

func (c command) approve(run *v1alpha1.Progress) error {
	step, err := operate.FindStep(run, c.Step)
	if err != nil {
		return err
	}
	if c.Gate == "" || c.Gate != view.GateOf(*step) {
		return errOutdated
	}
	return operate.Resume(c.Step)(run)
}

// resume undoes a suspend. It opens no gate, since the page offers it only when there is none.
func resume(run *v1alpha1.Progress) error {
	for step := range operate.Steps(run) {
		if view.GateOf(*step) != "" {
			return errOutdated
		}
	}
	return operate.Resume("")(run)
}

func application(owner client.Object) (*v1beta1.Application, error) {
	if app, ok := owner.(*v1beta1.Application); ok {
		return app, nil
	}
	return nil, apierrors.NewBadRequest("only an Application has revisions")
}
