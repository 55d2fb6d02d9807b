package v1beta1_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/v1beta1"
)

type tree = map[string]any

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// convert goes through JSON.
func convert(t *testing.T, from, into any) {
	t.Helper()
	text, err := json.Marshal(from)
	check(t, err)
	check(t, kjson.UnmarshalCaseSensitivePreserveInts(text, into))
}

func sample(t *testing.T, name string) (parsed tree) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name + ".yaml")
	check(t, err)
	text, err = yaml.YAMLToJSONStrict(text)
	check(t, err)
	convert(t, json.RawMessage(text), &parsed)
	return parsed
}

// roundTrip reads a stored object into a typed one, and returns what a deep copy of that would store.
func roundTrip(t *testing.T, stored tree, typed runtime.Object) (again tree) {
	t.Helper()
	convert(t, stored, typed)
	convert(t, typed.DeepCopyObject(), &again)
	return again
}

func expectSame(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		gotText, _ := yaml.Marshal(got)
		wantText, _ := yaml.Marshal(want)
		t.Errorf("got\n%s\nwant\n%s", gotText, wantText)
	}
}

func TestKubeVelasObjectsRoundTripWithoutLoss(t *testing.T) {
	for name, typed := range map[string]runtime.Object{
		"application": &v1beta1.Application{}, "revision": &v1beta1.ApplicationRevision{}, "tracker": &v1beta1.ResourceTracker{},
	} {
		t.Run(name, func(t *testing.T) { expectSame(t, roundTrip(t, sample(t, name), typed), sample(t, name)) })
	}
}

// compress returns a `compression` field as KubeVela writes it: JSON, compressed, in base64.
func compress(t *testing.T, format string, content any) tree {
	t.Helper()
	var packed bytes.Buffer
	var writer io.WriteCloser = gzip.NewWriter(&packed)
	if format == "zstd" {
		var err error
		writer, err = zstd.NewWriter(&packed)
		check(t, err)
	}
	check(t, json.NewEncoder(writer).Encode(content))
	check(t, writer.Close())
	return tree{"type": format, "data": base64.StdEncoding.EncodeToString(packed.Bytes())}
}

// takeExpanded removes a spec's `compression` field, and returns its content.
func takeExpanded(t *testing.T, format string, spec tree) (content any) {
	t.Helper()
	field := spec["compression"].(tree)
	delete(spec, "compression")
	expectSame(t, field["type"], format)
	reader := base64.NewDecoder(base64.StdEncoding, strings.NewReader(field["data"].(string)))
	var err error
	if format == "zstd" {
		reader, err = zstd.NewReader(reader, zstd.WithDecoderConcurrency(1))
	} else {
		reader, err = gzip.NewReader(reader)
	}
	check(t, err)
	text, err := io.ReadAll(reader)
	check(t, err)
	convert(t, json.RawMessage(text), &content)
	return content
}

func TestCompressedTrackersRoundTripWithoutLoss(t *testing.T) {
	for _, format := range []string{"gzip", "zstd"} {
		stored := sample(t, "tracker")
		spec := stored["spec"].(tree)
		entries := spec["managedResources"]
		spec["compression"] = compress(t, format, entries)
		delete(spec, "managedResources")

		var typed v1beta1.ResourceTracker
		again := roundTrip(t, stored, &typed)["spec"].(tree)
		expectSame(t, typed.Spec.ManagedResources[1].Name, "old")
		expectSame(t, takeExpanded(t, format, again), entries)
		expectSame(t, again, tree{"type": "versioned", "applicationGeneration": int64(3)})
	}
}

func TestCompressedRevisionsRoundTripWithoutLoss(t *testing.T) {
	for _, format := range []string{"gzip", "zstd"} {
		// KubeVela's schema requires an Application with components even here.
		stub := tree{"metadata": tree{}, "spec": tree{"components": []any{}}}
		stored := sample(t, "revision")
		snapshot := stored["spec"]
		stored["spec"] = tree{"application": stub, "compression": compress(t, format, snapshot)}

		var typed v1beta1.ApplicationRevision
		again := roundTrip(t, stored, &typed)["spec"].(tree)
		expectSame(t, typed.Spec.Application.Spec.Components[0].Name, "web")
		expectSame(t, takeExpanded(t, format, again), snapshot)
		expectSame(t, again, tree{"application": stub})
	}
}

func TestEmptyValuesThatKubeVelaWritesAreRead(t *testing.T) {
	var app v1beta1.Application
	check(t, yaml.UnmarshalStrict([]byte(`{metadata: {creationTimestamp: null}, status: {workflow: {mode: "", startTime: null, endTime: null,
  steps: [{id: a, firstExecuteTime: null}]}}}`), &app))
	expectSame(t, app.Status.Workflow.EndTime.IsZero(), true)
	for _, compression := range []string{"{}", "{type: zstd}"} {
		var tracker v1beta1.ResourceTracker
		check(t, yaml.Unmarshal([]byte("spec: {type: root, compression: "+compression+"}"), &tracker))
		expectSame(t, len(tracker.Spec.ManagedResources), 0)
	}
}

func TestUnreadableCompressionIsAnErrorAndNeverAnEmptyList(t *testing.T) {
	whole := compress(t, "gzip", []any{tree{"name": "a"}})["data"].(string)
	for compression, want := range map[string]string{
		"{type: lz4, data: AAAA}":                `unknown compression "lz4"`,
		"{data: AAAA}":                           `unknown compression ""`,
		"{type: zstd, data: " + whole + "}":      "expand zstd data",
		"{type: gzip, data: " + whole[:24] + "}": "expand gzip data",
	} {
		var spec v1beta1.ResourceTrackerSpec
		if err := yaml.Unmarshal([]byte("compression: "+compression), &spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", compression, err, want)
		}
	}
	if _, err := json.Marshal(v1beta1.ResourceTrackerSpec{Compression: v1beta1.Compression{Type: "lz4"}}); err == nil {
		t.Error("an unknown compression was written")
	}
}
