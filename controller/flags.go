package controller

import (
	"flag"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/engine"
)

// AddFlags defines the flags of lateen-controller.
func (o *Options) AddFlags(flags *flag.FlagSet) {
	flags.StringVar(&o.MetricsAddress, "metrics-bind-address", ":8080", "where to serve /metrics, or 0 for nowhere")
	flags.StringVar(&o.HealthAddress, "health-probe-bind-address", ":8081", "where to serve /healthz and /readyz, or 0 for nowhere")
	flags.StringVar(&o.SystemNamespace, "system-definition-namespace", oam.SystemNamespace, "namespace of the definitions that every namespace may use")
	flags.BoolVar(&o.AllowLoopback, "allow-loopback", false, "let steps call the host that the controller runs on")
	flags.BoolVar(&o.ComponentRevisions, "component-revisions", false, "make a ControllerRevision of every component")
	flags.IntVar(&o.RevisionLimit, "application-revision-limit", DefaultRevisionLimit, "revisions of an Application to keep besides the latest")
	flags.IntVar(&o.DefinitionRevisionLimit, "definition-revision-limit", DefaultDefinitionRevisionLimit, "revisions of a definition to keep besides the latest and those in use")
	flags.IntVar(&o.Workers, "concurrent-reconciles", DefaultWorkers, "passes to run at once")
	flags.DurationVar(&o.Resync, "application-re-sync-period", DefaultResync, "longest time between passes over an Application")
	flags.IntVar(&o.Limits.Retries, "max-workflow-step-error-retry-times", engine.DefaultRetries, "retries of a step that has no retry field")
	flags.IntVar(&o.Limits.Concurrency, "max-concurrent-steps", engine.DefaultConcurrency, "steps of one run to attempt at once")
	flags.IntVar(&o.Limits.MaxItems, "max-for-each-items", engine.DefaultMaxItems, "longest list of a forEach")
	flags.BoolVar(&o.Limits.SuspendOnFailure, "suspend-on-failure", false, "suspend a run when a step has used up its retries")
	o.Admission.addFlags(flags)
}

func (a *Admission) addFlags(flags *flag.FlagSet) {
	flags.BoolVar(&a.Enabled, "admission", false, "serve the webhooks, and have each Application and WorkflowRun act as its authors")
	flags.StringVar(&a.Address, "webhook-bind-address", DefaultWebhookAddress, "where to serve the webhooks")
	flags.StringVar(&a.Name, "webhook-name", DefaultWebhookName, "name of the webhook configurations, and of their Service and Secret in the system namespace")
	flags.StringVar(&a.DefaultUser, "default-user", DefaultUser, "user who stands in for an author that admission has not recorded")
	flags.Func("default-group", "group of the default user; may be repeated", func(group string) error {
		a.DefaultGroups = append(a.DefaultGroups, group)
		return nil
	})
}
