package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/clusters"
)

// reachTimeout is how long a cluster has to give its version.
const reachTimeout = 5 * time.Second

// membersCommand is what the commands on registered clusters share.
type membersCommand struct {
	clusterFlags
	systemNamespace string
}

func newMembers(s streams) *cobra.Command {
	return newParent("cluster", "Register the other clusters that Applications deploy to", newJoin(s), newMemberList(s), newMemberRemove(s))
}

func (c *membersCommand) add(cmd *cobra.Command) {
	c.addConnection(cmd)
	cmd.Flags().StringVar(&c.systemNamespace, "system-namespace", oam.SystemNamespace, "namespace of the Secrets that register clusters")
}

func newJoin(s streams) *cobra.Command {
	c := &membersCommand{clusterFlags: clusterFlags{streams: s}}
	member := clusterFlags{streams: s}
	var memberLabels map[string]string
	cmd := &cobra.Command{
		Use:     "join NAME KUBECONFIG",
		Short:   "Register a cluster, or replace its credentials and labels",
		Example: "  lateen cluster join east east.kubeconfig --labels region=eu",
		Args:    expect(cobra.ExactArgs(2)),
		RunE: func(cmd *cobra.Command, args []string) error {
			hub, err := c.connect()
			if err != nil {
				return err
			}
			member.kubeconfig = args[1]
			config, err := member.loader().ClientConfig()
			if err == nil {
				err = join(cmd.Context(), hub, c.systemNamespace, args[0], config, memberLabels)
			}
			if err != nil {
				return fmt.Errorf("join %s from %s: %w", args[0], args[1], err)
			}
			c.out.Printf("The cluster %s has joined.\n", args[0])
			return nil
		},
	}
	c.add(cmd)
	cmd.Flags().StringVar(&member.context, "member-context", "", "context in KUBECONFIG (default its current one)")
	cmd.Flags().StringToStringVar(&memberLabels, "labels", nil, "labels for a topology's clusterLabelSelector, as key=value")
	return cmd
}

// join registers a cluster, once it has answered to the credentials as they will be stored.
func join(ctx context.Context, hub client.Client, namespace, name string, config *rest.Config, memberLabels map[string]string) error {
	if problems := validation.IsDNS1123Label(name); len(problems) > 0 {
		return fmt.Errorf("the name: %s", problems[0])
	} else if name == oam.LocalCluster {
		return fmt.Errorf("the name %q stands for the controller's own cluster", name)
	}
	secret, err := clusters.SecretOf(namespace, name, config, memberLabels)
	if err != nil {
		return err
	}
	if _, err := reach(ctx, secret); err != nil {
		return err
	}
	var existing corev1.Secret
	if err := hub.Get(ctx, client.ObjectKeyFromObject(secret), &existing); client.IgnoreNotFound(err) != nil {
		return err
	} else if err != nil {
		return hub.Create(ctx, secret)
	}
	if existing.Labels[clusters.LabelCredentialType] == "" {
		return fmt.Errorf("the Secret %s/%s exists, and is not a cluster's", namespace, name)
	}
	existing.Labels, existing.Data = secret.Labels, secret.Data
	return hub.Update(ctx, &existing)
}

func reach(ctx context.Context, secret *corev1.Secret) (version string, err error) {
	config, err := clusters.ConfigOf(secret)
	if err != nil {
		return "", err
	}
	member, err := clusters.Connect(config)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, reachTimeout)
	defer cancel()
	info, err := member.Version(ctx)
	return info.GitVersion, err
}

func (c *membersCommand) registered(ctx context.Context) (*cluster, []corev1.Secret, error) {
	hub, err := c.connect()
	if err != nil {
		return nil, nil, err
	}
	var secrets corev1.SecretList
	err = hub.List(ctx, &secrets, client.InNamespace(c.systemNamespace), client.HasLabels{clusters.LabelCredentialType})
	return hub, secrets.Items, err
}

func newMemberList(s streams) *cobra.Command {
	c := &membersCommand{clusterFlags: clusterFlags{streams: s}}
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the clusters, and see whether they answer",
		Args:    expect(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			hub, secrets, err := c.registered(cmd.Context())
			if err != nil {
				return err
			}
			rows := make([]display.Row, len(secrets))
			var all sync.WaitGroup
			for i := range secrets {
				all.Go(func() { rows[i] = memberRow(cmd.Context(), &secrets[i]) })
			}
			all.Wait()
			c.out.Table(append([]display.Row{
				display.Cells(display.Faint, "NAME", "ENDPOINT", "LABELS", "STATE"),
				{{Text: oam.LocalCluster}, {Text: hub.config.Host}, {Text: "-"}, {Text: "answers", Tone: display.Good}},
			}, rows...))
			return nil
		},
	}
	c.add(cmd)
	return cmd
}

func memberRow(ctx context.Context, secret *corev1.Secret) display.Row {
	own := maps.Clone(secret.Labels)
	delete(own, clusters.LabelCredentialType)
	row := display.Row{{Text: secret.Name}, {Text: string(secret.Data[clusters.KeyEndpoint])}, {Text: cmp.Or(labels.Set(own).String(), "-")}, {Tone: display.Good}}
	version, err := reach(ctx, secret)
	if row[3].Text = "answers, " + version; err != nil {
		row[3].Text, row[3].Tone = display.Shorten(err.Error(), messageWidth), display.Bad
	}
	return row
}

func newMemberRemove(s streams) *cobra.Command {
	c := &membersCommand{clusterFlags: clusterFlags{streams: s}}
	var abandon bool
	cmd := &cobra.Command{
		Use:   "remove NAME",
		Short: "Forget a cluster. Nothing in it is deleted",
		Args:  expect(cobra.ExactArgs(1)),
		RunE:  func(cmd *cobra.Command, args []string) error { return c.remove(cmd.Context(), args[0], abandon) },
	}
	c.add(cmd)
	cmd.Flags().BoolVar(&abandon, "abandon", false, "remove it even if Applications have objects there")
	return cmd
}

func (c *membersCommand) remove(ctx context.Context, name string, abandon bool) error {
	hub, secrets, err := c.registered(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(secrets, func(secret corev1.Secret) bool { return secret.Name == name })
	if i < 0 {
		return fmt.Errorf("there is no cluster %q", name)
	}
	if !abandon {
		users, err := usersOf(ctx, hub, name)
		if err != nil {
			return err
		} else if len(users) > 0 {
			return fmt.Errorf("these Applications have objects in %s: %s; move or delete them first, or pass --abandon", name, strings.Join(users, ", "))
		}
	}
	if err := hub.Delete(ctx, &secrets[i], client.Preconditions{UID: &secrets[i].UID}); err != nil {
		return err
	}
	c.out.Printf("The cluster %s is removed.\n", name)
	return nil
}

func usersOf(ctx context.Context, hub client.Client, cluster string) (users []string, err error) {
	var trackers v1beta1.ResourceTrackerList
	if err := hub.List(ctx, &trackers); err != nil {
		return nil, err
	}
	for _, tracker := range trackers.Items {
		if slices.ContainsFunc(tracker.Spec.ManagedResources, func(entry v1beta1.ManagedResource) bool { return entry.Cluster == cluster }) {
			users = append(users, tracker.Labels[oam.LabelAppNamespace]+"/"+tracker.Labels[oam.LabelAppName])
		}
	}
	slices.Sort(users)
	return slices.Compact(users), nil
}
