package policy_test

import (
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/policy"
)

func parse[T any](t *testing.T, text string) (parsed T) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(strings.ReplaceAll(text, "\t", " ")), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

func read(t *testing.T, policies string) (policy.Resources, error) {
	t.Helper()
	return policy.ResourcesOf(&v1beta1.Application{Spec: v1beta1.ApplicationSpec{Policies: parse[[]v1beta1.AppPolicy](t, "["+policies+"]")}})
}

func resources(t *testing.T, policies string) *policy.Resources {
	t.Helper()
	r, err := read(t, policies)
	if err != nil {
		t.Fatal(err)
	}
	return &r
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

var (
	workload = policy.Subject{Kind: "Deployment", Name: "web", Labels: map[string]string{
		oam.LabelComponent: "shop", oam.LabelWorkloadType: "webservice", oam.LabelResourceType: "WORKLOAD",
	}}
	trait = policy.Subject{Kind: "Service", Name: "front", Labels: map[string]string{
		oam.LabelComponent: "shop", oam.LabelTraitType: "expose", oam.LabelResourceType: "TRAIT",
	}}
)

func TestSelectors(t *testing.T) {
	for selector, want := range map[string][2]bool{
		"":                              {false, false},
		"componentNames: []":            {false, false},
		"componentNames: [other, shop]": {true, true},
		"componentNames: [sho, 'sho*']": {false, false},
		"componentTypes: [webservice]":  {true, false},
		"oamTypes: [TRAIT]":             {false, true},
		"traitTypes: [expose]":          {false, true},
		"traitTypes: ['']":              {false, false},
		"resourceTypes: [Deployment]":   {true, false},
		"resourceNames: [front]":        {false, true},
		"componentNames: [shop], resourceTypes: [Service], traitTypes: []": {false, true},
		"resourceNames: [web], resourceTypes: [Service]":                   {false, false},
	} {
		for policyType, matches := range map[string]func(*policy.Resources, policy.Subject) bool{
			policy.TypeSharedResource: (*policy.Resources).Shared,
			policy.TypeTakeOver:       (*policy.Resources).TakesOver,
			policy.TypeReadOnly:       (*policy.Resources).ReadOnly,
		} {
			r := resources(t, "{type: "+policyType+", properties: {rules: [{selector: {"+selector+"}}]}}")
			expect(t, policyType+" "+selector, [2]bool{matches(r, workload), matches(r, trait)}, want)
		}
	}
}

func TestRetention(t *testing.T) {
	for rule, want := range map[string]policy.Retention{
		"":                      {Selected: true, Lifetime: policy.OnAppUpdate},
		"strategy: onAppDelete": {Selected: true, Lifetime: policy.OnAppDelete},
		"strategy: never":       {Selected: true, Lifetime: policy.Never, Keep: true},
		"strategy: onAppUpdate, propagation: cascading": {Selected: true, Lifetime: policy.OnAppUpdate},
		"strategy: onAppDelete, propagation: orphan":    {Selected: true, Lifetime: policy.OnAppDelete, Keep: true},
	} {
		r := resources(t, "{type: garbage-collect, properties: {rules: [{selector: {resourceNames: [web]}, "+rule+"}]}}")
		expect(t, rule, r.Retention(workload), want)
		expect(t, rule+", unselected", r.Retention(trait), policy.Retention{Lifetime: policy.OnAppUpdate})
	}
}

func TestPoliciesOfOneTypeAreMerged(t *testing.T) {
	r := resources(t, `
		{type: garbage-collect, properties: {keepLegacyResource: false, continueOnFailure: true, applicationRevisionLimit: 0,
			rules: [{selector: {resourceNames: [web]}, strategy: never}]}},
		{type: garbage-collect, properties: {keepLegacyResource: true, continueOnFailure: false, applicationRevisionLimit: 5, order: dependency,
			rules: [{selector: {componentNames: [shop]}, strategy: onAppDelete}]}},
		{type: resource-update, properties: {rules: [{selector: {resourceNames: [web]}, strategy: {op: replace}}]}},
		{type: resource-update, properties: {rules: [{selector: {componentNames: [shop]}, strategy: {recreateFields: [spec.a]}}]}}`)
	expect(t, "the first rule", r.Retention(workload).Lifetime, policy.Never)
	expect(t, "the second rule", r.Retention(trait).Lifetime, policy.OnAppDelete)
	r.Collection.Rules = nil
	expect(t, "the rest", r.Collection, policy.Collection{KeepLegacyResource: true, ContinueOnFailure: true, Order: policy.OrderByDependency, ApplicationRevisionLimit: new(0)})
	expect(t, "the first update", r.Update(workload), policy.Update{Op: policy.Replace})
	expect(t, "the second update", r.Update(trait), policy.Update{RecreateFields: []string{"spec.a"}})
}

func TestApplyOnce(t *testing.T) {
	const rule = "rules: [{selector: {resourceNames: [web]}, strategy: {path: [spec.replicas]"
	paths := []string{"spec.replicas"}
	for properties, want := range map[string]struct {
		keepsState            bool
		onUpdate, onStateKeep []string
	}{
		"enable: false":            {true, nil, nil},
		"enable: true":             {false, nil, nil},
		rule + "}}]":               {true, nil, nil},
		rule + "}}], enable: true": {true, paths, paths},
		rule + ", affect: always}}], enable: true":      {true, paths, paths},
		rule + ", affect: onUpdate}}], enable: true":    {true, paths, nil},
		rule + ", affect: onStateKeep}}], enable: true": {true, nil, paths},
	} {
		r := resources(t, "{type: apply-once, properties: {"+properties+"}}")
		expect(t, properties, r.KeepsState(), want.keepsState)
		expect(t, properties, r.LivePaths(workload, policy.OnUpdate), want.onUpdate)
		expect(t, properties, r.LivePaths(workload, policy.OnStateKeep), want.onStateKeep)
		expect(t, properties, r.LivePaths(trait, policy.OnStateKeep), nil)
	}
}

func TestAddonIsAppliedOnceUnlessItSaysOtherwise(t *testing.T) {
	for policies, want := range map[string]bool{"[]": false, "[{type: apply-once, properties: {enable: false}}]": true} {
		app := parse[v1beta1.Application](t, "{metadata: {labels: {addons.oam.dev/name: x}}, spec: {policies: "+policies+"}}")
		if r, err := policy.ResourcesOf(&app); err != nil || r.KeepsState() != want {
			t.Errorf("%s: KeepsState is %t, %v", policies, r.KeepsState(), err)
		}
	}
}

func TestBadPoliciesAreNamed(t *testing.T) {
	for policies, want := range map[string]string{
		"{type: debug}, {type: take-over}":                                                `policy "take-over-auto-gen-1": properties: required`,
		"{name: p, type: read-only, properties: {rules: all}}":                            `policy "p": properties: json: cannot unmarshal string`,
		"{name: p, type: garbage-collect, properties: {rules: [{}, {strategy: Never}]}}":  `policy "p": rules[1].strategy: expected one of ["onAppUpdate" "onAppDelete" "never"], got "Never"`,
		"{name: p, type: garbage-collect, properties: {rules: [{propagation: none}]}}":    "rules[0].propagation: expected one of",
		"{name: p, type: garbage-collect, properties: {applicationRevisionLimit: -1}}":    "applicationRevisionLimit: expected 0 or more, got -1",
		"{name: p, type: apply-once, properties: {rules: [{strategy: {affect: never}}]}}": "rules[0].strategy.affect: expected one of",
		"{name: p, type: resource-update, properties: {rules: [{strategy: {op: put}}]}}":  "rules[0].strategy.op: expected one of",
	} {
		_, err := read(t, policies)
		expectError(t, err, want)
	}
}

func TestBadRuleAboutDeletionKeepsItsObjects(t *testing.T) {
	for _, rule := range []string{
		"selector: {resourceTypes: [Deployment]}, strategy: Never",
		"selector: {resourceTypes: [Deployment]}, propagation: orphaned",
		"selector: {resourceTypes: [Deployment], componentNames: other}, strategy: onAppUpdate",
	} {
		r, err := read(t, "{type: garbage-collect, properties: {rules: [{"+rule+"}]}}, {type: shared-resource, properties: {rules: [{selector: {resourceNames: [web]}}]}}")
		if err == nil || !r.Retention(workload).Keep || !r.Shared(workload) {
			t.Errorf("%s: got %+v, %v", rule, r.Retention(workload), err)
		}
	}
}

func TestSettingsWithNoEffectAreWarnedOf(t *testing.T) {
	r := resources(t, "{name: p, type: garbage-collect, properties: {order: reverse, rules: [{selector: {componentName: [shop]}}]}}")
	expect(t, "warnings", r.Warnings, []string{
		`policy "p": unknown field "rules[0].selector.componentName"`,
		`policy "p": order: "reverse" has no effect; the only order is "dependency"`,
	})
}
