package policy_test

import (
	"encoding/json"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/policy"
)

const (
	web = `{name: web, type: webservice, properties: {image: a, id: 9007199254740993, limits: {cpu: 1, memory: 2}, ports: [1, 2]},
		traits: [{type: scaler, properties: {replicas: 1}}, {type: sidecar, properties: {name: a}}, {type: sidecar, properties: {name: b}}]}`
	webAPI = "{name: web-api, type: worker}"
)

func layout(t *testing.T, components, policies string) ([]policy.Instance, []string, error) {
	t.Helper()
	given := parse[[]v1beta1.Component](t, "["+components+"]")
	instances, warnings, err := policy.Clusters{"east": {"region": "eu"}, "west": {"region": "us"}}.Layout(given, parse[[]v1beta1.AppPolicy](t, "["+policies+"]"))
	expect(t, "the components given", given, parse[[]v1beta1.Component](t, "["+components+"]"))
	return instances, warnings, err
}

func TestOverride(t *testing.T) {
	for name, test := range map[string]struct{ components, properties, want string }{
		"maps merge, lists are replaced and null removes": {
			web, "components: [{name: web, externalRevision: r, properties: {image: null, limits: {cpu: 3}, ports: [4]}, traits: [{type: sidecar, disable: true}]}]",
			"{name: web, type: webservice, externalRevision: r, properties: {id: 9007199254740993, limits: {cpu: 3, memory: 2}, ports: [4]}, traits: [{type: scaler, properties: {replicas: 1}}]}",
		},
		"null is never passed on": {webAPI, "components: [{properties: {a: null, b: 1}}]", "{name: web-api, type: worker, properties: {b: 1}}"},
		"repeated traits are each kept, and new ones come last": {
			"{name: a, type: t, traits: [{type: s, properties: {id: 1}}, {type: s, properties: {id: 2}}]}",
			"components: [{name: a, traits: [{type: new}, {type: s, properties: {image: i}}, {type: absent, disable: true}]}]",
			"{name: a, type: t, traits: [{type: s, properties: {id: 1, image: i}}, {type: s, properties: {id: 2, image: i}}, {type: new}]}",
		},
		"no name is every component": {
			"{name: a, type: t}, {name: b, type: u}", "components: [{externalRevision: r}]",
			"{name: a, type: t, externalRevision: r}, {name: b, type: u, externalRevision: r}",
		},
		"no name and a type is those of the type": {
			"{name: a, type: t}, {name: b, type: u}", "components: [{type: u, externalRevision: r}, {type: absent}]",
			"{name: a, type: t}, {name: b, type: u, externalRevision: r}",
		},
		"a star is a wildcard": {
			"{name: web-a, type: t}, {name: db, type: t}", "components: [{name: 'web-*', externalRevision: r}]",
			"{name: web-a, type: t, externalRevision: r}, {name: db, type: t}",
		},
		"another type replaces it whole": {web, "components: [{name: web, type: task, properties: {a: 1}}]", "{name: web, type: task, properties: {a: 1}}"},
		"no match adds a component":      {webAPI, "components: [{name: db, type: t, traits: [{type: s}]}]", webAPI + ", {name: db, type: t, traits: [{type: s}]}"},
		"the selector comes last":        {webAPI, "components: [{name: db, type: t}], selector: [db, absent]", "{name: db, type: t}"},
		"an empty selector keeps none":   {web, "selector: []", ""},
	} {
		instances, warnings, err := layout(t, test.components, "{type: override, properties: {"+test.properties+"}}")
		components := []v1beta1.Component{}
		for _, instance := range instances {
			components = append(components, instance.Component)
		}
		got, _ := json.Marshal(components)
		want, _ := json.Marshal(parse[[]v1beta1.Component](t, "["+test.want+"]"))
		if err != nil || len(warnings) > 0 || !jsonpatch.Equal(got, want) {
			t.Errorf("%s: got %s, %q, %v; want %s", name, got, warnings, err, want)
		}
	}
}

func TestOverrideWarnsOfAPartialMatchAndGoesInOrder(t *testing.T) {
	instances, warnings, err := layout(t, web+","+webAPI, `
		{name: first, type: override, properties: {components: [{name: web, externalRevision: first}]}},
		{name: second, type: override, properties: {components: [{name: ^web$, externalRevision: second}]}}`)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "revisions", []string{instances[0].ExternalRevision, instances[1].ExternalRevision}, []string{"second", "first"})
	expect(t, "warnings", warnings, []string{`policy "first": the name "web" also matches the component "web-api"; write "^web$" for an exact match`})
}

func TestIntroducedListsTheTypesThatAnOverrideNeeds(t *testing.T) {
	got, err := policy.Introduced(parse[v1beta1.AppPolicy](t, `{type: override, properties: {components: [
		{name: db, type: task}, {type: worker, traits: [{type: scaler}, {type: expose, disable: true}]}]}}`))
	expect(t, "error", err, nil)
	expect(t, "components", got, []v1beta1.Component{{Name: "db", Type: "task"}, {Traits: []v1beta1.Trait{{Type: "scaler"}}}})
}

func TestPlacementAndReplication(t *testing.T) {
	topology := func(properties string) string { return "{type: topology, properties: {" + properties + "}}," }
	for policies, want := range map[string][]string{
		"":           {"local//a/", "local//b/"},
		topology(""): {"local//a/", "local//b/"},
		topology("clusters: [local], namespace: x") + topology("namespace: x") + topology("namespace: z"): {
			"local/x/a/", "local/x/b/", "local/z/a/", "local/z/b/",
		},
		topology("clusterLabelSelector: {}"):                                                {"local//a/", "local//b/", "east//a/", "east//b/", "west//a/", "west//b/"},
		topology("clusterLabelSelector: {region: us}") + topology("clusters: [east, west]"): {"west//a/", "west//b/", "east//a/", "east//b/"},
		topology("clusterLabelSelector: {a: b}, allowEmpty: true"):                          nil,
		topology("clusterLabelSelector: {a: b}, clusters: [local]"):                         {"local//a/", "local//b/"},
		"{type: replication, properties: {keys: [east, west]}}":                             {"local//a/east", "local//a/west", "local//b/east", "local//b/west"},
		"{type: replication, properties: {keys: [east, west], selector: [b]}}":              {"local//a/", "local//b/east", "local//b/west"},
		`{type: replication, properties: {keys: [east], selector: [c]}},
		 {type: override, properties: {components: [{name: c, type: t}], selector: [c]}}`: {"local//c/east"},
	} {
		instances, _, err := layout(t, "{name: a, type: t}, {name: b, type: t}", policies)
		var got []string
		for _, i := range instances {
			got = append(got, i.Cluster+"/"+i.Namespace+"/"+i.Name+"/"+i.ReplicaKey)
		}
		expect(t, policies, err, nil)
		expect(t, policies, got, want)
	}
}

func TestBadLayoutsAreNamed(t *testing.T) {
	for fields, want := range map[string]string{
		"type: topology, properties: {clusterLabelSelector: {a: b}}":     "clusterLabelSelector: no cluster matches",
		"type: replication, properties: {}":                              "keys: required",
		"type: replication, properties: {keys: [a, b, a]}":               `keys: "a" is listed twice`,
		"type: replication, properties: {keys: [a], selector: [absent]}": "selector: no component is selected",
		"type: override": "properties: required",
		"type: override, properties: {components: [{name: '('}]}":                               "components[0]: name: error parsing regexp",
		"type: override, properties: {components: [{}, {name: absent}]}":                        `components[1]: no component matches "absent", and adding one needs a type`,
		"type: override, properties: {components: [{properties: [a]}]}":                         "components[0]: properties: expected a map",
		"type: override, properties: {components: [{traits: [{type: scaler, properties: 1}]}]}": `components[0]: trait "scaler": properties: expected a map`,
	} {
		_, _, err := layout(t, web, "{name: p, "+fields+"}")
		expectError(t, err, `policy "p": `+want)
	}
}

func TestUnknownFieldsOfALayoutAreWarnedOf(t *testing.T) {
	_, warnings, _ := layout(t, web, `{name: a, type: topology, properties: {clusterSelector: {}}},
		{name: b, type: override, properties: {selectors: []}}, {name: c, type: replication, properties: {keys: [k], selectors: []}}`)
	expect(t, "warnings", warnings, []string{`policy "a": unknown field "clusterSelector"`, `policy "b": unknown field "selectors"`, `policy "c": unknown field "selectors"`})
}
