package view

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/internal/rollout"
)

func TestMasking(t *testing.T) {
	// In each, "hidden" must go and "kept" must stay.
	for _, text := range []string{
		`{objects: [{apiVersion: v1, kind: Secret, metadata: {name: kept}, data: {a: hidden}, stringData: {b: hidden}}]}`,
		`{kind: Secret, metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: hidden, note: kept}}}`,
		`{type: export-data, properties: {kind: Secret, data: {kept: hidden}}}`,
		`{type: export2secret, properties: {secretName: kept, data: {a: [hidden]}, dockerRegistry: {password: hidden}}}`,
		`{type: storage, properties: {secret: [{name: kept, stringData: {a: hidden}}]}}`,
		`{email: {from: {address: kept, password: {value: hidden}}}}`,
		`{header: {Authorization: hidden, X-Api-Key: hidden}, secret: kept}`,
		`{env: [{name: DB_PASSWORD, value: hidden}, {name: DB_USER, value: kept}]}`,
		`{url: "postgres://kept:hidden@db:5432/shop"}`,
		`[{kind: ConfigMap, data: {a: kept}}, {kind: Secret, data: hidden}]`,
	} {
		var tree any
		if err := yaml.Unmarshal([]byte(text), &tree); err != nil {
			t.Fatal(err)
		}
		if got := shown(NewMasker().tree(tree)); strings.Contains(got, "hidden") || !strings.Contains(got, "kept") {
			t.Errorf("%s became\n%s", text, got)
		}
	}
}

func TestATagFollowsTheValueAndTheStart(t *testing.T) {
	one, other := NewMasker(), NewMasker()
	if tag := one.hidden("a"); tag != one.hidden("a") || tag == one.hidden("b") || tag == other.hidden("a") {
		t.Errorf("a is %v and b is %v, and after another start a is %v", tag, one.hidden("b"), other.hidden("a"))
	}
}

func TestLimits(t *testing.T) {
	for detail, want := range map[string]string{
		"`value < 0.01` holds: value is 0.002":              "[{value < 0.01 0.01}]",
		"each of 2 series meets `value>=-1&&value<=1e3`":    "[{value>=-1 -1} {value<=1e3 1000}]",
		"`status == 200 && json.value < 3` does not hold":   "[{status == 200 200}]",
		"`value * 100 < 1 || value < 2 * 3` holds":          "[]",
		"`2 * value < 1` holds":                             "[]",
		"HTTP 500, with a page that says that value < 3 ok": "[]",
	} {
		if got := fmt.Sprint(limitsOf(quotedExpectation.FindString(detail))); got != want {
			t.Errorf("%s: got %s, want %s", detail, got, want)
		}
	}
}

func TestStages(t *testing.T) {
	for _, test := range []struct {
		record rollout.Record
		want   string
	}{
		{rollout.Record{Phase: rollout.Preparing}, "busy idle idle"},
		{rollout.Record{Phase: rollout.Staging, Stage: 1, Gate: &rollout.Gate{}}, "good waiting idle"},
		{rollout.Record{Phase: rollout.Draining, Stage: 1}, "good good busy"},
		{rollout.Record{Phase: rollout.Promoted, Stage: 1}, "good good good"},
		{rollout.Record{Phase: rollout.RolledBack, Failure: "a probe failed"}, "bad idle idle"},
	} {
		test.record.Strategy.Stages = []rollout.Stage{{Weight: 10}, {Weight: 50}}
		var tones []string
		for _, stage := range stagesOf(&test.record) {
			tones = append(tones, string(stage.Tone))
		}
		if got := strings.Join(tones, " "); got != test.want {
			t.Errorf("%s: got %s, want %s", test.record.Phase, got, test.want)
		}
	}
}
