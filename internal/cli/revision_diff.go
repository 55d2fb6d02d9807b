package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/cli/display"
)

type revisionDiffCommand struct {
	*revisionCommand
	objects bool
}

func newRevisionDiff(s streams) *cobra.Command {
	c := &revisionDiffCommand{revisionCommand: newRevisionCommand(s)}
	cmd := &cobra.Command{
		Use:   "diff APP [FROM [TO]]",
		Short: "Compare two revisions",
		Long: `Compare two revisions: their Applications, and the Workflow, Policies and definitions
frozen in them. TO is the current revision by default, and FROM the one numbered before it.`,
		Args:              expect(cobra.RangeArgs(1, 3)),
		ValidArgsFunction: c.completeRevisions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.run(cmd.Context(), args[0], argument(args, 1), argument(args, 2))
		},
	}
	c.add(cmd)
	cmd.Flags().BoolVar(&c.objects, "objects", false, "compare the objects that they render")
	return cmd
}

func (c *revisionDiffCommand) run(ctx context.Context, app, fromName, toName string) error {
	cluster, h, err := c.load(ctx, app)
	if err != nil {
		return err
	}
	to, err := h.find(toName)
	if err != nil {
		return err
	}
	from := to - 1
	if fromName != "" {
		if from, err = h.find(fromName); err != nil {
			return err
		}
	} else if from < 0 {
		return fmt.Errorf("no revision comes before %s: name the one to compare it with", h.revisions[to].Name)
	}
	return c.compare(ctx, cluster, &h.revisions[from], &h.revisions[to])
}

func (c *revisionDiffCommand) compare(ctx context.Context, cluster *cluster, from, to *v1beta1.ApplicationRevision) error {
	before, errBefore := c.sections(ctx, cluster, from, to)
	after, errAfter := c.sections(ctx, cluster, to, from)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return err
	}
	if maps.Equal(before, after) {
		c.err.Printf("%s and %s do not differ.\n", from.Name, to.Name)
	}
	titles := maps.Clone(before)
	maps.Copy(titles, after)
	tones := map[byte]display.Tone{'-': display.Bad, '+': display.Good, '@': display.Busy}
	for _, title := range slices.Sorted(maps.Keys(titles)) {
		patch := diff.Diff(from.Name+"/"+title, []byte(before[title]), to.Name+"/"+title, []byte(after[title]))
		_, hunks, _ := strings.Cut(string(patch), "\n") // the first line repeats the names
		for line := range strings.Lines(hunks) {
			c.out.Line(tones[line[0]], "%s", strings.TrimSuffix(line, "\n"))
		}
	}
	return nil
}

// sections returns each object of a revision as YAML, by kind and name.
func (c *revisionDiffCommand) sections(ctx context.Context, cluster *cluster, revision, other *v1beta1.ApplicationRevision) (map[string]string, error) {
	var objects []client.Object
	if c.objects {
		rendered, err := c.render(ctx, cluster, revision)
		if err != nil {
			return nil, err
		}
		for _, object := range rendered {
			// These differ between any two revisions.
			for _, label := range []string{oam.LabelAppRevision, oam.LabelAppRevisionHash, oam.LabelRenderHash} {
				unstructured.RemoveNestedField(object.Object, "metadata", "labels", label)
			}
			objects = append(objects, object)
		}
	} else {
		shared, err := sharedDefinitions(revision.Spec.Snapshot, other.Spec.Snapshot)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", revision.Name, err)
		}
		objects = append(sourcesOf(revision), shared...)
	}
	sections := map[string]string{}
	for _, object := range objects {
		text, err := yaml.Marshal(object)
		if err != nil {
			return nil, err
		}
		sections[object.GetObjectKind().GroupVersionKind().Kind+"/"+object.GetName()] += string(text)
	}
	return sections, nil
}

// sharedDefinitions leaves out the definitions that only one side uses: the spec already shows that.
func sharedDefinitions(own, other v1beta1.Snapshot) ([]client.Object, error) {
	var objects []client.Object
	for _, frozen := range slices.Concat(
		inBoth(own.ComponentDefinitions, other.ComponentDefinitions),
		inBoth(own.WorkloadDefinitions, other.WorkloadDefinitions),
		inBoth(own.TraitDefinitions, other.TraitDefinitions),
		inBoth(own.PolicyDefinitions, other.PolicyDefinitions),
		inBoth(own.WorkflowStepDefinitions, other.WorkflowStepDefinitions),
	) {
		definition, err := definitions.FromObject(frozen)
		if err != nil {
			return nil, err
		}
		objects = append(objects, definition.Object)
	}
	return objects, nil
}

func inBoth[T any, P interface {
	*T
	runtime.Object
}](own, other map[string]P) []runtime.Object {
	var shared []runtime.Object
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if own[name] != nil && other[name] != nil {
			shared = append(shared, own[name])
		}
	}
	return shared
}
