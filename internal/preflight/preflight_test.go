package preflight_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/preview"
	"github.com/lateen-dev/lateen/internal/preview/previewtest"
	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/render"
)

func expect(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

// asController makes the controller's checks.
func asController(t testing.TB, p *preview.Preview, app *v1beta1.Application) (*preflight.Report, error) {
	planned, err := plan.New(t.Context(), app, p.Sources)
	if err == nil {
		err = planned.Resolve(t.Context(), p.Sources)
	}
	if err != nil {
		return nil, err
	}
	return preflight.Application(t.Context(), p.Tools, planned.As(v1beta1.Revision{Name: "shop-v1"}, render.ClusterVersion{}))
}

const web = "{name: web, type: worker, properties: {image: a}}"

func TestAReviewRefusesWhatTheControllerDoesInItsWords(t *testing.T) {
	p := previewtest.New(t)
	for _, test := range []struct{ spec, step, want string }{
		{"components: [{name: web, type: wroker}]", "", `component "web": unknown component type "wroker"; did you mean "worker"?`},
		{"components: [{name: web, type: worker}]", "web", `component "web": parameter image: a value is required (string)`},
		{
			"components: [{name: web, type: worker, properties: {image: a}, traits: [{type: scaler, properties: {replicas: many}}]}]",
			"web", `component "web": trait "scaler": parameter replicas: expected int, got "many"`,
		},
		{"components: [], workflow: {steps: [{name: s, type: request, properties: {url: 1}}]}", "s", `step "s": parameter url: expected string, got 1`},
		{
			"components: [" + web + "], policies: [{name: p, type: topology, properties: {namespace: [a]}}]",
			"deploy-p", `step "deploy-p": policy "p": properties.namespace: expected a string, got a list`,
		},
		{
			"components: [{name: a, type: worker, properties: {image: a}, dependsOn: [a]}], policies: [{name: p, type: topology, properties: {}}]",
			"deploy-p", `step "deploy-p": component "a": dependency cycle: "a" waits for "a" (dependsOn)`,
		},
	} {
		app := previewtest.Application(t, test.spec)
		_, err := asController(t, p, app)
		expect(t, err, test.want)
		expect(t, preflight.StepOf(err), test.step)
		expect(t, p.Application(t.Context(), app).Problems.Strings(), "["+test.want+"]")
	}
}

func TestAProblemHasItsParts(t *testing.T) {
	_, err := asController(t, previewtest.New(t), previewtest.Application(t,
		"components: ["+web+", {name: api, type: worker, properties: {image: a}, traits: [{type: labels}, {type: scaler, properties: {replicas: many}}]}]"))
	found, _ := errors.AsType[*problem.Problem](err)
	expect(t, []any{found.Subjects, found.Path, found.Expected, found.Given, found.Severity == problem.Refusal},
		`[[component "api" trait "scaler"] spec.components[1].traits[1].properties.replicas int "many" true]`)
}

func TestWhatTheControllerLetsPassIsAMistakeToAReview(t *testing.T) {
	p := previewtest.New(t)
	app := previewtest.Application(t, `components: [{name: web, type: worker, properties: {image: a, cmds: []}}], workflow: {steps: [
		{name: a, type: apply-component, properties: {component: web}, outputs: [{name: o, valueFrom: "output."}]},
		{name: b, type: suspend, if: "status.a ==="},
		{name: c, type: request, if: status.a.failed, inputs: [{from: nowhere}]}]}`)
	report, err := asController(t, p, app)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, report.Warnings, `[step "c": parameter url: a value is required (string) component "web": unknown property cmds; did you mean "cmd"?]`)
	problems := p.Application(t.Context(), app).Problems
	expect(t, []int{len(problems.Of(problem.Mistake)), len(problems)}, "[5 5]")
}

func TestWhatIsKnownOfEachComponent(t *testing.T) {
	p := previewtest.New(t)
	const components = "components: [" + web + `, {name: fed, type: worker, properties: {image: a}, inputs: [{from: x, parameterKey: image}]},
		{name: late, type: worker, inputs: [{from: x, parameterKey: image}]}]`
	for rest, want := range map[string]string{
		"": "web@ rendered exact certain, fed@ rendered, late@",
		", workflow: {steps: [{type: apply-component, if: 'true', properties: {component: web, namespace: far}}]}": "web@far rendered exact, fed@ rendered, late@",
		`, policies: [{type: topology, properties: {namespace: a}}, {type: topology, properties: {namespace: b}},
			{type: override, properties: {selector: [web]}}]`: "web@a rendered exact certain, web@b rendered exact certain",
	} {
		report, err := asController(t, p, previewtest.Application(t, components+rest))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, c := range report.Components {
			words := []string{c.Name + "@" + c.Namespace, "rendered", "exact", "certain"}
			holds := []bool{true, c.Result != nil, c.Exact, c.Certain}
			got = append(got, strings.Join(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !holds[slices.Index(words, word)] }), " "))
		}
		expect(t, strings.Join(got, ", "), want)
	}
}

// chain returns components that each take an input from the one before.
func chain(count int, properties func(i int) string) string {
	components := make([]string, count)
	for i := range components {
		components[i] = fmt.Sprintf("{name: c%d, type: worker, properties: %s, outputs: [{name: o%[1]d, valueFrom: output}]", i, properties(i))
		if i > 0 {
			components[i] += fmt.Sprintf(", dependsOn: [c%d], inputs: [{from: o%[1]d}]", i-1)
		}
	}
	return "components: [" + strings.Join(components, "}, ") + "}], policies: [{type: topology, properties: {}}]"
}

func TestRenderingInParallelKeepsTheOrder(t *testing.T) {
	p := previewtest.New(t)
	report, err := asController(t, p, previewtest.Application(t, chain(40, func(int) string { return "{image: a}" })))
	if err != nil {
		t.Fatal(err)
	}
	for i, object := range report.Objects() {
		expect(t, object.GetName(), fmt.Sprint("c", i))
	}
	expect(t, len(report.Objects()), "40")

	app := previewtest.Application(t, chain(40, func(i int) string { return map[bool]string{true: "{image: a}", false: "{image: 1}"}[i < 17] }))
	_, err = asController(t, p, app)
	expect(t, err, `component "c17": parameter image: expected string, got 1`)
	expect(t, len(p.Application(t.Context(), app).Problems), "23")
}

func TestAWorkflowRunHasNoApplication(t *testing.T) {
	p := previewtest.New(t)
	owner := previewtest.Object(t, `{apiVersion: core.oam.dev/v1alpha1, kind: WorkflowRun, metadata: {name: run},
		spec: {workflowSpec: {steps: [{name: go, type: deploy}]}}}`).(*v1alpha1.WorkflowRun)
	run, err := plan.NewRun(t.Context(), owner, p.Sources, "vela-system")
	if err != nil {
		t.Fatal(err)
	}
	_, err = preflight.WorkflowRun(p.Tools, owner, run)
	if preflight.StepOf(err) != "go" || !strings.Contains(err.Error(), "Application") {
		t.Errorf("got %v", err)
	}
	expect(t, p.WorkflowRun(t.Context(), owner).Problems.Strings(), fmt.Sprintf("[%v]", err))
}

func BenchmarkApplication(b *testing.B) {
	p := previewtest.New(b)
	for _, count := range []int{3, 200, 2000} {
		app := previewtest.Application(b, chain(count, func(int) string { return "{image: a}" }))
		b.Run(fmt.Sprint(count, " components"), func(b *testing.B) {
			for b.Loop() {
				if _, err := asController(b, p, app); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestObjectsThatStepsApplyAreForeseenWhereTheirNamesAreKnown(t *testing.T) {
	step := func(name, rest, metadata string) string {
		return fmt.Sprintf("{name: %s, type: apply-object, properties: {value: {apiVersion: v1, kind: ConfigMap, metadata: {%s}}%s}", name, metadata, rest)
	}
	report, err := asController(t, previewtest.New(t), previewtest.Application(t, "components: [], workflow: {steps: ["+strings.Join([]string{
		step("plain", "}, outputs: [{name: x, valueFrom: context.name}]", "name: plain, namespace: shop"),
		step("fed", "}, inputs: [{from: x, parameterKey: value.data.x}]", "name: fed"),
		step("named-by-input", "}, inputs: [{from: x, parameterKey: value.metadata.name}]", "name: replaced"),
		step("placed-by-input", "}, inputs: [{from: x, parameterKey: value.metadata.namespace}]", "name: placed"),
		step("generated", "}", "generateName: generated-"),
		step("member", ", cluster: east}", "name: member"),
		step("conditional", "}, if: 'false'", "name: conditional"),
	}, ",")+"]}"))
	if err != nil {
		t.Fatal(err)
	}
	var foreseen []string
	for _, object := range report.Foreseen {
		foreseen = append(foreseen, object.Kind+" "+object.Namespace+"/"+object.Name)
	}
	expect(t, foreseen, "[ConfigMap shop/plain ConfigMap default/fed]")
}
