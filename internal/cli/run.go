package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/calltrace"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/sandbox"
)

type runCommand struct {
	streams
	input    fileFlags
	local    local
	ui       uiFlags
	timeout  time.Duration
	approve  bool
	trace    bool
	tracer   tracer
	progress exactProgress
}

func newRun(s streams) *cobra.Command {
	c := &runCommand{streams: s, tracer: tracer{to: s.err}}
	cmd := &cobra.Command{
		Use:   "run FILE... [-d DIR]",
		Short: "Run Applications and WorkflowRuns in a throw-away sandbox",
		Long: `Run Applications and WorkflowRuns to their end in a throw-away sandbox, never in your cluster.
Other objects in the files are applied first. A name that is given again is the next version,
and runs once the one before has succeeded.
` + simulated + ` Steps do send their requests and mail.`,
		Example: "  lateen run examples/shop.yaml\n  lateen run v1.yaml v2.yaml -d definitions",
		RunE: func(cmd *cobra.Command, args []string) error {
			documents, err := c.input.read(cmd, args, c.in)
			if err != nil {
				return err
			}
			if c.ui.wanted() && !cmd.Flags().Changed("timeout") {
				c.timeout = 0
			}
			return c.run(cmd.Context(), deploy.Batches(documents, metav1.NamespaceDefault))
		},
	}
	c.input.add(cmd)
	c.ui.add(cmd, "serve a dashboard, leave approvals to it, and keep it until Ctrl-C; lifts the default --timeout")
	c.local.addFlags(cmd, "append the controller's log to this file")
	cmd.Flags().DurationVar(&c.timeout, "timeout", defaultTimeout, "how long everything may take; 0 for no limit")
	cmd.Flags().BoolVar(&c.approve, "approve", false, "resume every step that waits for approval, without asking")
	cmd.Flags().BoolVar(&c.trace, "trace", false, "print each provider call with its arguments, result and duration, secrets masked")
	return cmd
}

func (c *runCommand) run(ctx context.Context, batches []deploy.Batch) error {
	if !slices.ContainsFunc(batches, hasOwners) {
		return c.input.holdNo("Application or WorkflowRun")
	}
	if _, err := check(ctx, c.streams, batches); err != nil {
		return err
	}

	ctx, cancel := interruptible(ctx, c.timeout)
	defer cancel(nil)
	started := time.Now()
	c.out.Line(display.Faint, "Starting a throw-away sandbox. %s", simulated)
	c.local.controller.OnProgress = c.progress.record
	if c.trace {
		c.local.controller.Observer = calltrace.Observer(c.tracer.print)
	}
	err := c.local.run(ctx, c.ui.around(c.streams, func(ctx context.Context, box *sandbox.Sandbox) error {
		defer c.ui.linger(ctx, c.streams)
		c.out.Line(display.Faint, "Ready in %s.", display.Elapsed(started, time.Now()))
		cluster, err := c.newCluster(box.Config(), metav1.NamespaceDefault)
		for i := 0; i < len(batches) && err == nil; i++ {
			err = c.runBatch(ctx, cluster, batches[i])
		}
		return err
	}))
	if err == nil {
		c.out.Printf("\n")
		c.out.Line(display.Faint, "Done in %s. The sandbox is gone; `lateen sandbox` starts one that lasts.", display.Elapsed(started, time.Now()))
	}
	return err
}

func (c *runCommand) runBatch(ctx context.Context, cluster *cluster, batch deploy.Batch) error {
	if err := prepareBatch(ctx, cluster, batch); err != nil {
		return causeOr(ctx, err)
	}
	c.out.Printf("\n")
	owners, err := c.follow(ctx, cluster, batch)

	// A run that timed out is worth a report too.
	ctx = context.WithoutCancel(ctx)
	for i, owner := range owners {
		if i > 0 || !c.out.IsTerminal() {
			c.out.Printf("\n")
		}
		err = errors.Join(err, c.report(ctx, cluster, owner))
	}
	return err
}

// prepareBatch creates the namespaces that a batch uses, and applies all of it that is not run.
func prepareBatch(ctx context.Context, cluster *cluster, batch deploy.Batch) error {
	for _, name := range batch.Namespaces() {
		err := cluster.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
		if client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	return deploy.ApplySupport(ctx, cluster, batch, func(*unstructured.Unstructured) {})
}

// follow starts a batch's owners and shows them to their end. It returns their last states.
func (c *runCommand) follow(ctx context.Context, cluster *cluster, batch deploy.Batch) ([]client.Object, error) {
	monitor := c.out.NewMonitor()
	defer monitor.Close()
	c.tracer.beside(monitor)
	defer c.tracer.beside(nil)
	var owners []client.Object
	var views []*display.View
	for _, document := range batch.Owners {
		view := monitor.Add(document.Object.GetName())
		c.progress.show(client.ObjectKeyFromObject(document.Object), view)
		owner, change, err := deploy.ApplyOwner(ctx, cluster, document)
		if err != nil {
			return nil, causeOr(ctx, err)
		}
		if change == deploy.Unchanged || change == deploy.Pinned {
			monitor.Aside(func() { c.warn("%s: %s %s", document.Origin, deploy.Title(owner), change) })
		}
		owners, views = append(owners, owner), append(views, view)
	}
	approver := &approver{streams: c.streams, client: cluster, monitor: monitor, always: c.approve, elsewhere: c.ui.wanted()}
	return owners, deploy.Follower{
		Client:  cluster,
		Changed: func(i int, _ client.Object, state deploy.State) { views[i].SetNote(noteOn(state)) },
		Refresh: c.progress.catchUp,
		AtGate:  approver.decide,
	}.Follow(ctx, owners)
}

func (c *runCommand) report(ctx context.Context, cluster *cluster, owner client.Object) error {
	c.progress.sharpen(owner)
	printState(c.out, owner)
	if app, ok := owner.(*v1beta1.Application); ok {
		if err := printTree(ctx, c.out, cluster, app); err != nil {
			return err
		}
	}
	data, err := operate.ContextOf(ctx, cluster, owner)
	if err != nil || data["vars"] == "" {
		return err
	}
	var outputs map[string]json.RawMessage
	if err := json.Unmarshal([]byte(data["vars"]), &outputs); err != nil {
		return fmt.Errorf("read the workflow's outputs: %w", err)
	}
	rows := []display.Row{display.Cells(display.Faint, "OUTPUT", "VALUE")}
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		rows = append(rows, display.Cells(display.Plain, name, display.Shorten(display.OneLine(string(outputs[name])), messageWidth)))
	}
	if len(outputs) > 0 {
		c.out.Printf("\n")
		c.out.Table(rows)
	}
	return nil
}
