package controller

import (
	"flag"
	"strconv"
	"strings"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/outbound"
	"github.com/lateen-dev/lateen/internal/shard"
	"github.com/lateen-dev/lateen/internal/watchdog"
)

// AddFlags defines the flags of lateen-controller.
func (o *Options) AddFlags(flags *flag.FlagSet) {
	flags.StringVar(&o.MetricsAddress, "metrics-bind-address", ":8080", "where to serve /metrics, or 0 for nowhere")
	flags.StringVar(&o.HealthAddress, "health-probe-bind-address", ":8081", "where to serve /healthz and /readyz, or 0 for nowhere")
	flags.StringVar(&o.SystemNamespace, "system-definition-namespace", oam.SystemNamespace, "namespace of the definitions that every namespace may use")
	flags.BoolVar(&o.AllowLoopback, "allow-loopback", false, "let steps call the host that the controller runs on")
	flags.BoolVar(&o.ComponentRevisions, "component-revisions", false, "make a ControllerRevision of every component")
	o.RevisionLimit = flags.Int("application-revision-limit", DefaultRevisionLimit, "revisions of an Application to keep besides the latest")
	o.DefinitionRevisionLimit = flags.Int("definition-revision-limit", DefaultDefinitionRevisionLimit, "revisions of a definition to keep besides the latest and those in use")
	flags.IntVar(&o.Workers, "concurrent-reconciles", DefaultWorkers, "passes to run at once")
	flags.DurationVar(&o.Resync, "application-re-sync-period", DefaultResync, "longest time between passes over an Application")
	o.Limits.Retries = flags.Int("max-workflow-step-error-retry-times", engine.DefaultRetries, "retries of a step that has no retry field")
	flags.IntVar(&o.Limits.Concurrency, "max-concurrent-steps", engine.DefaultConcurrency, "steps of one run to attempt at once")
	flags.IntVar(&o.Limits.MaxItems, "max-for-each-items", engine.DefaultMaxItems, "longest list of a forEach")
	flags.BoolVar(&o.Limits.SuspendOnFailure, "suspend-on-failure", false, "suspend a run when a step has used up its retries")
	flags.DurationVar(&o.MaxEvaluationTime, "max-evaluation-time", watchdog.DefaultMaxTime, "CPU time after which a template has run away")
	flags.Int64Var(&o.MaxEvaluationMemory, "max-evaluation-bytes", watchdog.DefaultMaxMemory, "growth of memory after which a template has run away")
	flags.StringVar(&o.CrashFile, "crash-file", "", "file that outlives the process, from which the next one learns which template killed it")
	o.addOutboundFlags(flags)
	o.addElectionFlags(flags)
	o.Admission.addFlags(flags)
}

func (o *Options) addOutboundFlags(flags *flag.FlagSet) {
	flags.DurationVar(&o.MaxOutboundTimeout, "max-outbound-timeout", outbound.DefaultMaxTimeout, "longest time that a step's call may take")
	flags.Int64Var(&o.MaxResponseBytes, "max-response-bytes", outbound.DefaultMaxResponseBytes, "largest HTTP response that a step may read")
	flags.Func("deny-networks", "comma list of networks, such as 10.0.0.0/8, that steps may not call", eachOf(func(text string) error {
		network, err := outbound.ParseNetwork(text)
		o.DenyNetworks = append(o.DenyNetworks, network)
		return err
	}))
	flags.Func("deny-hosts", "comma list of hosts, such as *.example.com, that steps may not call", eachOf(func(text string) error {
		host, err := outbound.ParseHost(text)
		o.DenyHosts = append(o.DenyHosts, host)
		return err
	}))
}

func eachOf(add func(item string) error) func(list string) error {
	return func(list string) error {
		for item := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
			if err := add(item); err != nil {
				return err
			}
		}
		return nil
	}
}

func (o *Options) addElectionFlags(flags *flag.FlagSet) {
	election := &Election{}
	flags.BoolFunc("leader-elect", "work only while holding a Lease, so that several replicas may run", func(text string) error {
		on, err := strconv.ParseBool(text)
		if o.Election = nil; on {
			o.Election = election
		}
		return err
	})
	flags.IntVar(&election.Shards, "shards", 1, "replicas that work at once, each on its own Applications; needs --leader-elect")
	flags.StringVar(&election.Name, "leader-election-id", shard.DefaultName, "name of the first shard's Lease; the default is KubeVela's, which keeps it out")
	flags.StringVar(&election.Namespace, "leader-election-namespace", "", "namespace of the Leases (default that of the system's definitions)")
	flags.DurationVar(&election.LeaseDuration, "leader-election-lease-duration", shard.DefaultLeaseDuration, "how long a shard waits for a replica that has died")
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
