package cli

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/operate"
)

// completionTimeout keeps a cluster that does not answer from freezing the shell.
const completionTimeout = 3 * time.Second

// offer returns the names that start with prefix and are safe to put on a command line.
func offer(names []string, prefix string) ([]string, cobra.ShellCompDirective) {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return !strings.HasPrefix(name, prefix) || name != display.OneLine(name)
	}), cobra.ShellCompDirectiveNoFileComp
}

// completeFrom offers what find returns. A shell has no use for errors.
func (f *clusterFlags) completeFrom(cmd *cobra.Command, prefix string, find func(context.Context, *cluster) ([]string, error)) ([]string, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	var names []string
	if c, err := f.connect(); err == nil {
		names, _ = find(ctx, c)
	}
	return offer(names, prefix)
}

func firstArgument(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return offer(nil, prefix)
		}
		return complete(cmd, args, prefix)
	}
}

func (f *clusterFlags) completeContexts(_ *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
	config, _ := f.loader().RawConfig()
	return offer(slices.Collect(maps.Keys(config.Contexts)), prefix)
}

func (f *clusterFlags) completeNamespaces(cmd *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
	return f.completeFrom(cmd, prefix, func(ctx context.Context, c *cluster) (names []string, err error) {
		var namespaces corev1.NamespaceList
		err = c.List(ctx, &namespaces)
		for _, namespace := range namespaces.Items {
			names = append(names, namespace.Name)
		}
		return names, err
	})
}

func (f *clusterFlags) completeOwners(cmd *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
	return f.completeFrom(cmd, prefix, func(ctx context.Context, c *cluster) (names []string, err error) {
		owners, err := c.owners(ctx, c.namespace, f.kind.value)
		for _, owner := range owners {
			names = append(names, owner.GetName())
		}
		return names, err
	})
}

// completeSteps offers the steps in a phase, or all if that is empty, of the owner in args.
func (f *clusterFlags) completeSteps(phase v1alpha1.StepPhase) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		return f.completeFrom(cmd, prefix, func(ctx context.Context, c *cluster) (names []string, err error) {
			if len(args) == 0 {
				return nil, nil
			}
			owner, err := c.owner(ctx, args[0], f.kind.value)
			for step := range operate.Steps(operate.ProgressOf(owner)) {
				if phase == "" || step.Phase == phase {
					names = append(names, step.Name)
				}
			}
			return names, err
		})
	}
}

// completeRevisions offers an Application, and then its revisions.
func (f *clusterFlags) completeRevisions(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return f.completeOwners(cmd, args, prefix)
	}
	return f.completeFrom(cmd, prefix, func(ctx context.Context, c *cluster) (names []string, err error) {
		history, err := c.history(ctx, args[0])
		for _, revision := range history.revisions {
			names = append(names, revision.Name)
		}
		return names, err
	})
}
