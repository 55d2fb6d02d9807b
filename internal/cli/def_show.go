package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/bench"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/reference"
)

// shelfFlags choose the definitions to look among.
type shelfFlags struct {
	clusterFlags
	given     []string
	installed bool
	typ       choice
}

func (f *shelfFlags) add(cmd *cobra.Command) {
	addTypeFlag(cmd, &f.typ, "look only at this type")
	addGivenFlag(cmd, &f.given)
	cmd.Flags().BoolVar(&f.installed, "installed", false, "look in the cluster, and not at the built-in definitions")
	f.clusterFlags.add(cmd)
}

func typeName(typ v1beta1.DefinitionType) string {
	if typ == v1beta1.WorkflowStepType {
		return "workflow-step"
	}
	return strings.ToLower(string(typ))
}

func (f *shelfFlags) load(ctx context.Context) (*bench.Shelf, []*definitions.Definition, error) {
	documents, err := manifest.Read(f.given, f.in)
	if err != nil {
		return nil, nil, err
	}
	if f.installed {
		installed, err := f.readCluster(ctx)
		if err != nil {
			return nil, nil, err
		}
		documents = append(installed, documents...)
	} else if f.kubeconfig+f.context+f.namespace != "" {
		return nil, nil, errors.New("--kubeconfig, --context and --namespace need --installed")
	}
	shelf, err := bench.NewShelf(documents)
	if err != nil {
		return nil, nil, err
	}
	all, err := shelf.All()
	return shelf, slices.DeleteFunc(all, func(d *definitions.Definition) bool {
		return f.typ.value != "" && f.typ.value != typeName(d.Type) || f.installed && !slices.Contains(shelf.Given, d)
	}), err
}

// readCluster returns what an Application in the user's namespace could use, the nearest last.
func (f *shelfFlags) readCluster(ctx context.Context) (documents []manifest.Document, _ error) {
	cluster, err := f.connect()
	if err != nil {
		return nil, err
	}
	for _, namespace := range slices.Compact([]string{oam.SystemNamespace, cluster.namespace}) {
		for _, list := range []client.ObjectList{
			&v1beta1.ComponentDefinitionList{}, &v1beta1.TraitDefinitionList{}, &v1beta1.PolicyDefinitionList{},
			&v1beta1.WorkflowStepDefinitionList{}, &cuev1alpha1.PackageList{},
		} {
			if err = cluster.List(ctx, list, client.InNamespace(namespace)); err == nil {
				err = meta.EachListItem(list, func(item runtime.Object) error {
					documents = append(documents, manifest.Document{Object: item.(manifest.Object)})
					return nil
				})
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return documents, nil
}

func newDefList(s streams) *cobra.Command {
	flags := &shelfFlags{clusterFlags: clusterFlags{streams: s}}
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the built-in definitions and those of files, or those of a cluster",
		Example: "  lateen def list -t trait\n  lateen def list --installed -n shop",
		Args:    expect(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			shelf, all, err := flags.load(cmd.Context())
			if err != nil {
				return err
			}
			rows := []display.Row{display.Cells(display.Faint, "NAME", "TYPE", "FROM", "DESCRIPTION")}
			for _, definition := range all {
				from := "built-in"
				if slices.Contains(shelf.Given, definition) {
					if from = "file"; flags.installed && definition.Namespace != "" {
						from = definition.Namespace
					}
				}
				rows = append(rows, display.Cells(display.Plain, definition.Name, typeName(definition.Type), from, definition.Description()))
			}
			s.out.Table(rows)
			return nil
		},
	}
	flags.add(cmd)
	return cmd
}

func newDefShow(s streams) *cobra.Command {
	flags := &shelfFlags{clusterFlags: clusterFlags{streams: s}}
	var output outputFlag
	cmd := &cobra.Command{
		Use:     "show NAME|FILE",
		Short:   "Print a definition's parameters, or with -o their JSON Schema",
		Example: "  lateen def show webservice\n  lateen def show defs/await-ticket.cue -o json",
		Args:    expect(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			shelf, definition, err := flags.find(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			template, err := shelf.Tools.Compiler.CompileDefinition(definition)
			if err != nil {
				return err
			}
			if output.isSet() {
				return printData(&output, s.out, reference.SchemaOf(definition, template))
			}
			printParameters(s.out, definition, reference.Parameters(template.OpenAPI()))
			return nil
		},
	}
	flags.add(cmd)
	output.add(cmd)
	return cmd
}

func (f *shelfFlags) find(ctx context.Context, name string) (*bench.Shelf, *definitions.Definition, error) {
	shelf, all, err := f.load(ctx)
	if err != nil {
		return nil, nil, err
	}
	if !manifest.IsInput(name) {
		definition, err := bench.Named(all, name)
		return shelf, definition, err
	}
	definition, err := bench.ReadDefinition(name)
	return shelf, definition, err
}

func printParameters(p *display.Printer, definition *definitions.Definition, parameters []reference.Parameter) {
	p.Line(display.Bold, "%s (%s)", definition.Name, typeName(definition.Type))
	p.Printf("%s\n", strings.TrimPrefix(fmt.Sprintln(definition.Description()), "\n"))
	if len(parameters) == 0 {
		p.Printf("It declares no parameters.\n")
		return
	}
	rows := []display.Row{display.Cells(display.Faint, "PARAMETER", "TYPE", "DEFAULT", "USAGE")}
	for _, parameter := range parameters {
		rows = append(rows, display.Cells(display.Plain, parameter.Path, parameter.Type, parameter.Default, parameter.Usage))
	}
	p.Table(rows)
}
