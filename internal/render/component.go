package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/internal/patch"
)

// job is the rendering of one component or policy.
type job struct {
	*Renderer
	app     *App
	request Request

	definition *definitions.Definition
	properties map[string]any
	// drafts has the workload first.
	drafts []*draft
	result Result
}

// draft is an object that traits may still patch.
type draft struct {
	doc *patch.Document
	// tree is doc as it is now, with defaults taken.
	tree   map[string]any
	output string
	// trait and position are zero for the component's own objects.
	trait    *definitions.Definition
	position int
}

// settle checks that the draft is a complete object, and updates its tree.
func (d *draft) settle() error {
	tree, err := d.doc.Tree()
	if err != nil {
		return err
	}
	var ok bool
	if d.tree, ok = tree.(map[string]any); !ok {
		return fmt.Errorf("%s: expected an object", d.field())
	}
	return nil
}

// field names the draft as its template does.
func (d *draft) field() string {
	if d.output == "" {
		return "output"
	}
	return cue.MakePath(cue.Str("outputs"), cue.Str(d.output)).String()
}

// change patches the draft with apply, if there is a patch.
func (d *draft) change(apply func(cue.Value) error, with cue.Value) error {
	if !with.Exists() {
		return nil
	}
	if err := apply(with); err != nil {
		return fmt.Errorf("patch of %s: %w", d.field(), err)
	}
	return d.settle()
}

func (j *job) component(ctx context.Context) error {
	if err := j.start(v1beta1.ComponentType); err != nil {
		return err
	}
	if err := j.workload(ctx); err != nil {
		return err
	}
	for i, trait := range j.request.Component.Traits {
		def, err := j.app.Definition(v1beta1.TraitType, trait.Type)
		if err != nil {
			return err
		}
		if err := j.trait(ctx, def, trait, i+1); err != nil {
			return fmt.Errorf("trait %q: %w", trait.Type, err)
		}
	}
	if err := j.stepPatch(); err != nil {
		return fmt.Errorf("the step's %w", err)
	}
	return j.finish(j.stampComponent)
}

func (j *job) policy(ctx context.Context) error {
	if err := j.start(v1beta1.PolicyType); err != nil {
		return err
	}
	if j.definition.Policy().Scope == "Application" {
		return errors.New("policies of scope Application are not supported yet; use the override policy")
	}
	e, err := j.evaluate(ctx, j.definition, j.properties, "", nil)
	if err != nil || !e.lookup("output").Exists() {
		return err
	}
	if err := e.explain(j.collect(e)); err != nil {
		return err
	}
	return j.finish(j.stampPolicy)
}

func (j *job) start(typ v1beta1.DefinitionType) (err error) {
	if j.definition, err = j.app.Definition(typ, j.request.Component.Type); err != nil {
		return err
	}
	j.properties, err = decodeProperties(j.request.Component.Properties)
	return err
}

func (j *job) workload(ctx context.Context) error {
	if j.definition.Terraform != nil {
		workload := &draft{doc: patch.FromTree(terraformConfiguration(j.definition, j.properties, j.namespace()))}
		j.drafts = append(j.drafts, workload)
		return workload.settle()
	}
	e, err := j.evaluate(ctx, j.definition, j.properties, "", func(template *definitions.Template, context map[string]any) {
		j.result.ReadsLive = template.ReadsContext("output")
		if j.request.Live != nil {
			context["output"] = j.request.Live
		}
	})
	if err != nil {
		return err
	}
	return e.explain(j.collect(e))
}

// collect takes the `output` and `outputs` of a component or policy.
func (j *job) collect(e *evaluation) error {
	output := e.lookup("output")
	if !output.Exists() {
		return &cuevalue.Error{Cause: fmt.Sprintf("definition %q renders no output", j.definition.Name), Incomplete: true}
	}
	if err := j.add(&draft{}, output); err != nil {
		return err
	}
	return j.addOutputs(e, nil, 0)
}

func (j *job) add(d *draft, value cue.Value) (err error) {
	if d.doc, err = patch.Read(value); err != nil {
		return err
	}
	j.drafts = append(j.drafts, d)
	return d.settle()
}

func (j *job) addOutputs(e *evaluation, trait *definitions.Definition, position int) error {
	outputs := e.lookup("outputs")
	if !outputs.Exists() {
		return nil
	}
	// Templates loop over optional parameters here without a guard, so a struct that is not
	// complete is taken for what it has.
	fields, err := outputs.Fields()
	if err != nil {
		return cuevalue.Explain(err)
	}
	earlier := j.drafts
	for fields.Next() {
		d := &draft{output: fields.Selector().Unquoted(), trait: trait, position: position}
		if d.output == "" {
			return errors.New("outputs: a key is empty")
		}
		if slices.ContainsFunc(earlier, func(other *draft) bool { return other.output == d.output }) {
			j.warn(e.subject, d.field()+" is already taken")
		}
		if err := j.add(d, fields.Value()); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) trait(ctx context.Context, def *definitions.Definition, trait v1beta1.Trait, position int) error {
	j.result.ManagedWorkload = j.result.ManagedWorkload || def.Trait().ManageWorkload
	if stageOf(def) == v1beta1.PostDispatch {
		j.result.HasPostDispatch = true
		if j.request.SkipPostDispatch {
			return nil
		}
	}
	properties, err := decodeProperties(trait.Properties)
	if err != nil {
		return err
	}
	if def.Source == "" {
		return fmt.Errorf("definition %q has no CUE template", def.Name)
	}
	e, err := j.evaluate(ctx, def, properties, fmt.Sprintf("trait %q: ", trait.Type), j.traitContext)
	if err != nil {
		return err
	}
	if err := j.addOutputs(e, def, position); err != nil {
		return e.explain(err)
	}
	workload := j.drafts[0]
	if err := workload.change(workload.doc.Apply, e.lookup("patch")); err != nil {
		return e.explain(err)
	}
	return e.explain(j.patchOutputs(e.lookup("patchOutputs")))
}

func (j *job) patchOutputs(patches cue.Value) error {
	if !patches.Exists() {
		return nil
	}
	for _, d := range j.drafts[1:] {
		if err := d.change(d.doc.Merge, field(patches, d.output)); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) stepPatch() error {
	workload := j.drafts[0]
	if err := workload.change(workload.doc.Merge, field(j.request.Patch, "workload")); err != nil {
		return err
	}
	return j.patchOutputs(field(j.request.Patch, "traits"))
}

func (j *job) warn(subject string, warnings ...string) {
	for _, warning := range warnings {
		j.result.Warnings = append(j.result.Warnings, subject+warning)
	}
}

func (j *job) namespace() string { return cmp.Or(j.request.Namespace, j.app.Namespace) }

func stageOf(trait *definitions.Definition) v1beta1.Stage {
	return cmp.Or(trait.Trait().Stage, v1beta1.DefaultDispatch)
}
