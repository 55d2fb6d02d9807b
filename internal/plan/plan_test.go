package plan_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preview/previewtest"
)

func expect(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

// planned returns the complete plan of a spec.
func planned(t *testing.T, sources plan.Sources, spec string) *plan.Plan {
	t.Helper()
	p, err := plan.New(t.Context(), previewtest.Application(t, spec), sources)
	if err == nil {
		err = p.Resolve(t.Context(), sources)
	}
	if err == nil {
		err = p.LoadReferences(t.Context(), sources)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestGeneratedSteps(t *testing.T) {
	sources := previewtest.New(t, "{apiVersion: v1, kind: Secret, metadata: {name: c}}").Sources
	const components = "components: [{name: a, type: worker}, {name: b, type: worker}"
	const override, east, west = "{name: o, type: override, properties: {}}", "{name: east, type: topology, properties: {}}", "{type: topology, properties: {}}"
	for spec, want := range map[string]string{
		components + "]":                                                                            "DAG [a [] b []]",
		components + "], workflow: {steps: []}":                                                     "StepByStep [a [] b []]",
		components + "], policies: [" + override + "]":                                              "DAG [deploy [o]]",
		components + "], policies: [" + east + ", " + override + ", " + west + "]":                  "DAG [deploy-east [o east] deploy-topology-auto-gen-2 [o topology-auto-gen-2]]",
		components + ", {name: c, type: ref-objects, properties: {objects: [{resource: secret}]}}]": "DAG [deploy []]",
	} {
		p := planned(t, sources, spec)
		var steps []any
		for _, step := range p.Steps {
			policies, _ := plan.PoliciesOf(step.SubStep)
			steps = append(steps, step.Name, policies)
		}
		expect(t, fmt.Sprint(p.Workflow.Modes().Steps, " ", steps), want)
	}
}

func TestBindingGivesAStepWhatItsComponentHas(t *testing.T) {
	p := planned(t, previewtest.New(t).Sources, `components: [
		{name: db, type: worker, outputs: [{name: db, valueFrom: output}]},
		{name: dbx, type: worker, outputs: [{name: dbx, valueFrom: output}]},
		{name: web, type: worker, dependsOn: [dbx], inputs: [{from: db.spec, parameterKey: image}, {from: "db[0]", parameterKey: "traits[0].properties.k"}]}],
		workflow: {steps: [
			{name: one, type: apply-component, properties: {component: dbx}},
			{name: two, type: apply-component, properties: {component: dbx, namespace: other}},
			{name: group, type: step-group, subSteps: [
				{name: three, type: apply-component, dependsOn: [two], inputs: [{from: own, parameterKey: cpu}], properties: {component: web}}]}]}`)
	bound := p.Steps[2].SubSteps[0]
	expect(t, bound.DependsOn, "[two one]")
	expect(t, bound.Inputs, "[{own value.properties.cpu} {db.spec value.properties.image} {db[0] value.traits[0].properties.k}]")
	expect(t, string(bound.Properties.Raw), `{"component":"web","value":{"name":"web","type":"worker","dependsOn":["dbx"]}}`)
	expect(t, p.Steps[0].Outputs, "[{dbx output}]")
	expect(t, p.App.Spec.Workflow.Steps[2].SubSteps[0].Inputs, "[{own cpu}]")

	web, _ := p.Component("web")
	expect(t, p.Needs(web), "[dbx db db]")
	for field, want := range map[string]string{
		"inputs[0].from": "spec.workflow.steps[2].subSteps[0].inputs[0].from",
		"inputs[2].from": "spec.components[2].inputs[1].from",
		"dependsOn[1]":   "spec.components[2].dependsOn[0]",
	} {
		expect(t, p.Declared[3].Field(field).Path, want)
	}
}

func TestInspectFindsEveryProblemAndNewTheFirst(t *testing.T) {
	sources := previewtest.New(t).Sources
	app := previewtest.Application(t, `components: [{name: a, type: worker}, {name: a, type: worker}, {name: "b c", type: nothing}, {name: d, type: ""}],
		policies: [{name: gc, type: garbage-collect, properties: {applicationRevisionLimit: -1}}],
		workflow: {steps: [{name: s, type: apply-component, timeout: 1d}, {name: t, type: deploy, dependsOn: [t], properties: {policies: [gc, p]}}]}`)
	app.Annotations = map[string]string{"app.oam.dev/cel-expressions": "true"}
	p, problems := plan.Inspect(t.Context(), app, sources)
	problems = append(problems, p.ResolveAll(t.Context(), sources)...)
	var got []string
	for _, found := range problems {
		got = append(got, fmt.Sprint(found.Subjects, " ", found.Path, " ", plan.IsMissing(found)))
	}
	expect(t, strings.Join(got, "\n"), `[] metadata.annotations.app.oam.dev/cel-expressions false
[component "a"] spec.components[1].name false
[component "b c"] spec.components[2].name false
[component "d"] spec.components[3].type false
[policy "gc"] spec.policies[0].properties.applicationRevisionLimit false
[step "s"] spec.workflow.steps[0].properties.component false
[step "s"] spec.workflow.steps[0].timeout false
[step "t"] spec.workflow.steps[1].dependsOn[0] false
[step "t"] spec.workflow.steps[1].properties.policies[1] true
[component "b c"] spec.components[2].type true`)
	_, err := plan.New(t.Context(), app, sources)
	expect(t, err, problems[0].Error())
}

func TestReferencesSelectObjects(t *testing.T) {
	sources := previewtest.New(t,
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: copy, labels: {tier: web}}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: second, labels: {tier: web}}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: far, namespace: other, labels: {tier: web}}}",
		"{apiVersion: v1, kind: Service, metadata: {name: copy}, spec: {clusterIP: 10.0.0.9, type: ClusterIP}}",
	).Sources
	for selectors, want := range map[string]string{
		"{resource: configmap}": `ConfigMap copy`,
		"{resource: ConfigMaps, labelSelector: {tier: web}}, {resource: configmap}": `ConfigMap copy ConfigMap second`,
		"{resource: configmap, name: far, namespace: other}":                        `ConfigMap far`,
		"{apiVersion: v1, kind: Service}":                                           `Service copy map[type:ClusterIP]`,
		"{name: copy}":                                                              `component "copy": objects[0]: resource: required`,
		"{resource: configmap, name: a, labelSelector: {}}":                         `component "copy": objects[0]: name and labelSelector exclude each other`,
	} {
		p, err := plan.New(t.Context(), previewtest.Application(t, "components: [{name: copy, type: ref-objects, properties: {objects: ["+selectors+"]}}]"), sources)
		if err != nil {
			t.Fatal(err)
		}
		if err := p.LoadReferences(t.Context(), sources); err != nil {
			expect(t, err, want)
			continue
		}
		var got []string
		for _, object := range copiedBy(t, p, 0) {
			if got = append(got, object.GetKind(), object.GetName()); object.Object["spec"] != nil {
				got = append(got, fmt.Sprint(object.Object["spec"]))
			}
		}
		expect(t, strings.Join(got, " "), want)
	}
}

func TestARunIsStoredWithItsWorkflowAndDefinitions(t *testing.T) {
	sources := previewtest.New(t, `{apiVersion: core.oam.dev/v1alpha1, kind: Workflow, metadata: {name: flow, namespace: vela-system},
		mode: {steps: DAG}, steps: [{type: request}, {type: suspend}]}`).Sources
	owner := previewtest.Object(t, "{apiVersion: core.oam.dev/v1alpha1, kind: WorkflowRun, metadata: {name: run}, spec: {workflowRef: flow, context: {n1: 1}}}")
	run, err := plan.NewRun(t.Context(), owner.(*v1alpha1.WorkflowRun), sources, "vela-system")
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(run)
	if err != nil {
		t.Fatal(err)
	}
	restored, err := plan.ParseRun(text)
	if err != nil {
		t.Fatal(err)
	}
	context, _ := restored.StepContext()
	expect(t, []any{restored.Workflow.Modes().Steps, restored.Workflow.Leaves()[1].Name, context, slices.Collect(maps.Keys(restored.Definitions))}, "[DAG step-1 map[n1:1] [request]]")
	before, _ := run.StepDefinition("request")
	if after, err := restored.StepDefinition("request"); err != nil || after.Hash != before.Hash {
		t.Errorf("got %v, %v, want the same definition", after, err)
	}
}
