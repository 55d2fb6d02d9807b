package rollout

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/providers"
)

// Releases themselves are tested against a cluster, in test/rollouts.

func TestStrategiesThatMakeNoSense(t *testing.T) {
	for text, want := range map[string]string{
		"stages: [{weight: -1}]":                                       "stages[0].weight: -1 is not between 0 and 100",
		"stages: [{weight: 5, replicas: 0}]":                           `stages[0].replicas: "0" is neither`,
		"stages: [{weight: 5, replicas: half}]":                        `stages[0].replicas: "half" is neither`,
		"stages: [{weight: 5, pause: -1s}]":                            `stages[0].pause: "-1s" is not a duration`,
		"stages: [{weight: 5, headers: {'a b': c}}]":                   `stages[0].headers: "a b" needs a name`,
		"{stages: [{weight: 5}], progressDeadline: 0s}":                "progressDeadline: must be above 0",
		"{stages: [{weight: 5}], drain: soon}":                         `drain: "soon" is not a duration`,
		"{stages: [{weight: 5}], analysis: [{}]}":                      "analysis[0]: ",
		"{stages: [{weight: 0}], traffic: {replicas: {}}}":             "every pod takes traffic",
		"{stages: [{weight: 5}], traffic: {ingress: a, httpRoute: b}}": "exclude each other",
		"{stages: [{headers: {a: b, c: d}}], traffic: {ingress: a}}":   "one header only",
		"stages: []": "there must be at least one",
		"stages: [{headers: {a, b, c, d, e, f, g, h, i}}]":             "the limit is 8",
		"{stages: [{}], preview: [" + strings.Repeat("{},", 21) + "]}": "the limit is 20",
		"stages: [" + strings.Repeat("{weight: 5},", 101) + "]":        "the limit is 100",
	} {
		var strategy Strategy
		if err := yaml.UnmarshalStrict([]byte(text), &strategy); err != nil {
			t.Fatal(err)
		}
		if err := strategy.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", text, err, want)
		}
	}
}

func TestASecretIsTheSameInEitherSpelling(t *testing.T) {
	essence := func(content tree) string { return essenceOf(newObject(clusters.Ref{Kind: secretKind}, nil, content)) }
	tracked := essence(tree{"data": tree{"a": "b2xk", "b": "b2xk"}})
	for _, c := range []struct {
		rendered tree
		same     bool
	}{
		{tree{"stringData": tree{"a": "old", "b": "old"}}, true},
		{tree{"data": tree{"a": "b2xk", "b": "bmV3"}, "stringData": tree{"b": "old"}}, true},
		{tree{"data": tree{"a": "b2xk", "b": "b2xk"}, "stringData": tree{"b": "new"}}, false},
	} {
		if same := essence(c.rendered) == tracked; same != c.same {
			t.Errorf("%v is the same: got %t, want %t", c.rendered, same, c.same)
		}
	}
}

func TestManifestsThatNoSecretCanHold(t *testing.T) {
	noise := make([]byte, corev1.MaxSecretSize/2)
	var load cargo
	for side := range load.Objects {
		rand.Read(noise)
		load.Objects[side] = []*unstructured.Unstructured{{Object: tree{"data": base64.StdEncoding.EncodeToString(noise)}}}
	}
	if _, err := load.pack(); !providers.IsPermanent(err) || !strings.Contains(err.Error(), "must fit in 1024 KiB") {
		t.Errorf("got %v", err)
	}
}

func TestACanaryIsTheSmallestThatCarriesItsShare(t *testing.T) {
	for n := int32(1); n <= 40; n++ {
		for weight := int32(1); weight <= whole; weight++ {
			stage := Stage{Weight: int(weight)}
			if size := stage.size(n, false); whole*size < weight*n || whole*(size-1) >= weight*n {
				t.Fatalf("%d%% of %d pods is %d", weight, n, size)
			}
			if size := stage.size(n, true); size > n || size < n && whole*size < weight*(n+size) || whole*(size-1) >= weight*(n+size-1) {
				t.Fatalf("%d%% beside %d pods is %d", weight, n, size)
			}
		}
	}
}

func TestASplitKeepsEveryBackendsShare(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		weights := rapid.SliceOfN(rapid.Int64Range(0, maxBackendWeight/whole), 1, 5).Draw(t, "weights")
		splits, want := map[string]split{}, map[string]int64{}
		var backends []tree
		for i, weight := range weights {
			name, share := fmt.Sprint("service-", i), 0
			if backends = append(backends, tree{"name": name, "weight": weight}); i == 0 || rapid.Bool().Draw(t, "split") {
				share = rapid.IntRange(0, whole).Draw(t, "share")
				splits[name], want[name+"-canary"] = split{canary: name + "-canary", weight: share}, weight*int64(share)
			}
			want[name] = weight * int64(whole-share)
		}
		// The same name in another namespace is another Service.
		own, _ := json.Marshal([]tree{{"backendRefs": backends}, {"backendRefs": []tree{{"name": "service-0", "namespace": "far", "weight": 3}}}})
		rules, err := splitRules(own, "home", splits)
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]int64{}
		for _, backend := range treesAt(rules.([]any)[0], "backendRefs") {
			got[textAt(backend, "name")] = backend["weight"].(int64)
		}
		if far := treesAt(rules.([]any)[1], "backendRefs"); fmt.Sprint(got) != fmt.Sprint(want) || len(far) != 1 || far[0]["weight"] != int64(3) {
			t.Fatalf("got %v, want %v", rules, want)
		}
	})
}

// The file is what format 1 looks like in clusters. It must never be changed to make this test pass.
func TestARecordOfFormatOneIsReadWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/record-1.json")
	if err != nil {
		t.Fatal(err)
	}
	record, err := Read(map[string]string{recordKey: string(stored)})
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := json.Marshal(record); !jsonpatch.Equal(stored, again) {
		t.Errorf("it was read as %s", again)
	}
	if got, want := record.Summary(), "stage 2 of 2, 50%: pausing for 10m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRecordsThatCannotBeRead(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "read the record",
		`{"format": 2, "stage": "new"}`: "has format 2, and this version of Lateen reads up to 1",
		`{"format": 1, "id": "a"}`:      "lacks its stage",
	} {
		if _, err := Read(map[string]string{recordKey: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
