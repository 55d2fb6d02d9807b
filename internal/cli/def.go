package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/internal/bench"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/scaffold"
	"github.com/lateen-dev/lateen/internal/vet"
)

func newDef(s streams) *cobra.Command {
	return newParent("def", "Write, check, test and apply definitions",
		newDefInit(s), newDefVet(s), newDefTest(s), newDefApply(s), newDefList(s), newDefShow(s))
}

func addTypeFlag(cmd *cobra.Command, typ *choice, usage string) {
	typ.add(cmd, "type", "t", usage, "workflow-step", "component", "trait", "policy")
}

// addGivenFlag adds -d to a command whose own arguments are definitions too.
func addGivenFlag(cmd *cobra.Command, paths *[]string) {
	cmd.Flags().StringArrayVarP(paths, "definitions", "d", nil, "folder or file of further definitions and Packages; may be repeated")
}

func newDefInit(s streams) *cobra.Command {
	typ, dir := choice{value: "workflow-step"}, "."
	cmd := &cobra.Command{
		Use:     "init NAME",
		Short:   "Write a new definition, with a test that it passes",
		Example: "  lateen def init await-ticket --dir defs\n  lateen def init priority -t trait",
		Args:    expect(cobra.ExactArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			paths, err := scaffold.Write(dir, args[0], typ.value)
			if err == nil {
				s.out.Printf("Wrote %s and %s. Try:\n  lateen def test %[1]s\n", paths[0], paths[1])
			}
			return err
		},
	}
	addTypeFlag(cmd, &typ, "what to define")
	cmd.Flags().StringVar(&dir, "dir", dir, "folder to write to")
	return cmd
}

func newDefVet(s streams) *cobra.Command {
	var given []string
	cmd := &cobra.Command{
		Use:   "vet [PATH...]",
		Short: "Find mistakes in definitions without running them",
		Long: `Find mistakes in definitions without running them: CUE that does not compile, an operation or
an argument that its provider does not have, and a call that is written before one whose result it reads.`,
		Example: "  lateen def vet defs",
		RunE: func(_ *cobra.Command, args []string) error {
			documents, err := vetFiles(s, orHere(args), given)
			if err == nil {
				s.out.Printf("%s, no problems\n", counted(len(slices.DeleteFunc(documents, isPackage)), "definition"))
			}
			return err
		},
	}
	addGivenFlag(cmd, &given)
	return cmd
}

func newDefApply(s streams) *cobra.Command {
	flags := &clusterFlags{streams: s}
	var given []string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "apply PATH...",
		Short: "Vet definitions, and put them into a cluster",
		Long: `Vet the definitions in the files, and put them and the files' Packages into a cluster.
Those in vela-system serve every namespace.`,
		Example: "  lateen def apply defs -n vela-system",
		Args:    expect(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			documents, err := vetFiles(s, args, given)
			if err != nil {
				return err
			}
			if dryRun {
				var objects []*unstructured.Unstructured
				for _, document := range deploy.Batches(documents, flags.namespace)[0].Support {
					objects = append(objects, document.Content)
				}
				return printDocuments(&outputFlag{}, s.out, objects)
			}
			cluster, err := flags.connect()
			if err != nil {
				return err
			}
			return deploy.ApplySupport(cmd.Context(), cluster, deploy.Batches(documents, cluster.namespace)[0], func(object *unstructured.Unstructured) {
				s.out.Printf("%s %s/%s applied\n", object.GetKind(), object.GetNamespace(), object.GetName())
			})
		},
	}
	flags.add(cmd)
	addGivenFlag(cmd, &given)
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the resources as YAML, with no cluster")
	return cmd
}

func orHere(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func isPackage(document manifest.Document) bool {
	_, ok := document.Object.(*cuev1alpha1.Package)
	return ok
}

// vetFiles returns the definitions and Packages of some files, unless it has printed problems.
func vetFiles(s streams, paths, given []string) ([]manifest.Document, error) {
	documents, err := manifest.Read(paths, s.in)
	further, furtherErr := manifest.Read(given, s.in)
	if err := errors.Join(err, furtherErr); err != nil {
		return nil, err
	}
	documents = slices.DeleteFunc(documents, func(d manifest.Document) bool { return d.AsDefinition() == nil && !isPackage(d) })
	if len(documents) == 0 {
		return nil, (&fileFlags{files: paths}).holdNo("definition")
	}
	shelf, err := bench.NewShelf(slices.Concat(further, documents))
	if err != nil {
		return nil, err
	}
	problems := 0
	for _, document := range documents {
		if isPackage(document) {
			continue
		}
		for _, fault := range vet.Definition(shelf.Tools.Compiler, shelf.Packages, document.AsDefinition()) {
			if problems++; fault.File == "" {
				at := document.LocateLine("spec.schematic.cue.template", fault.Line)
				fault.File, fault.Line = at.File, at.Line
			}
			s.err.Printf("%v\n", fault)
		}
	}
	if problems > 0 {
		return nil, errors.New(counted(problems, "problem"))
	}
	return documents, nil
}
