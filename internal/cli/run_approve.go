package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/operate"
)

// approver deals with steps that wait for a resume, which nobody else can give in a throw-away sandbox.
type approver struct {
	streams
	client  client.Client
	monitor *display.Monitor
	always  bool
	// elsewhere is set if the dashboard can give the resume.
	elsewhere bool
	// declined holds the ids of steps that were left to time out.
	declined sync.Map
}

func (a *approver) decide(ctx context.Context, owner client.Object, gate operate.Gate) (stop bool, err error) {
	if _, declined := a.declined.Load(gate.ID); declined || a.elsewhere && !a.always {
		return false, nil
	}
	approved, refusal := a.always, "waits for approval: pass --approve, or run this in a terminal"
	if stdin, ok := a.in.(*os.File); !approved && ok && term.IsTerminal(int(stdin.Fd())) && a.out.IsTerminal() {
		refusal = "was not approved"
		a.monitor.Aside(func() { approved = a.ask(ctx, owner, gate) })
	}
	switch {
	case approved:
		return false, resumeGate(ctx, a.client, owner.DeepCopyObject().(client.Object), gate)
	case gate.TimesOut:
		a.declined.Store(gate.ID, nil)
		return false, nil
	default:
		return true, fmt.Errorf("step %q %s", gate.Name, refusal)
	}
}

func (a *approver) ask(ctx context.Context, owner client.Object, gate operate.Gate) bool {
	a.out.Line(display.Alert, "%s: %s", deploy.Title(owner), display.OneLine(deploy.Describe(gate.StepStatus)))
	a.out.Printf("Resume it? [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.in).ReadString('\n') // the end of input is a no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	defer a.out.Printf("\n")
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}

// resumeGate does nothing if the step has moved on since it was seen, by timing out say.
func resumeGate(ctx context.Context, c client.Client, owner client.Object, gate operate.Gate) error {
	_, err := operate.Apply(ctx, c, owner, func(run *v1alpha1.Progress) error {
		if step, err := operate.FindStep(run, gate.Name); err != nil || step.Phase != v1alpha1.StepSuspending {
			return err
		}
		return operate.Resume(gate.Name)(run)
	})
	return err
}
