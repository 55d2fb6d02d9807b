package bench

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/manifest"
)

// foreignFields returns the fields of a case, and of a want, that mean nothing for a type of definition.
func foreignFields(subject v1beta1.DefinitionType) (ofCase, ofWant string) {
	const stepCase, stepWant = "outputs timeout retry application attempts", "phase reason elapsed outputs"
	switch subject {
	case v1beta1.WorkflowStepType:
		return "component traits", "healthy details"
	case v1beta1.TraitType:
		return stepCase, stepWant
	case v1beta1.ComponentType:
		return stepCase + " component", stepWant
	default:
		return stepCase + " component traits live", stepWant + " healthy message details"
	}
}

func (c *testCase) validate(subject v1beta1.DefinitionType) error {
	if c.Name == "" {
		return c.source.Field("name").Errorf("must be given")
	}
	if c.Want == nil {
		return c.source.Field("want").Errorf("must be given; --update fills in `want: {}`")
	}
	if c.Sandbox && c.Context["namespace"] != nil {
		return c.source.Field("context").Field("namespace").Errorf("a case in the sandbox gets a new namespace")
	}
	ofCase, ofWant := foreignFields(subject)
	err := cmp.Or(
		refuseFields(c.source, ofCase, subject), c.changes.validate(c.source),
		refuseFields(c.source.Field("want"), ofWant, subject), c.Want.validate(c.source.Field("want")),
	)
	for i, attempt := range c.Attempts {
		source := c.source.Field("attempts").Item(i)
		err = cmp.Or(err, attempt.validate(source),
			refuseFields(source.Field("want"), ofWant, subject), attempt.Want.validate(source.Field("want")))
	}
	return err
}

func refuseFields(in manifest.Value, names string, subject v1beta1.DefinitionType) error {
	for name := range strings.FieldsSeq(names) {
		if field := in.Field(name); field.Exists() {
			return field.Errorf("does not apply to a %s", definitions.Noun(subject))
		}
	}
	return nil
}

func (c changes) validate(source manifest.Value) error {
	for i, fields := range c.Objects {
		if object := (unstructured.Unstructured{Object: fields}); object.GetAPIVersion() == "" || object.GetKind() == "" || object.GetName() == "" {
			return source.Field("objects").Item(i).Errorf("needs apiVersion, kind and metadata.name")
		}
	}
	for _, path := range slices.Sorted(maps.Keys(c.Replies)) {
		r, place := c.Replies[path], source.Field("replies").Field(path)
		if r.isResponse() && r.isResult() || r.Error != "" && (r.isResponse() || r.isResult()) {
			return place.Errorf("give status, header and body; or returns and wait; or error")
		}
		if r.Status != 0 && (r.Status < 100 || r.Status > 599) {
			return place.Field("status").Errorf("%d is not an HTTP status", r.Status)
		}
	}
	return nil
}

func (w *want) validate(source manifest.Value) error {
	if w == nil {
		return nil
	}
	if phases := []string{"running", "suspending", "succeeded", "failed"}; w.Phase != "" && !slices.Contains(phases, w.Phase) {
		return source.Field("phase").Errorf("must be one of %s", strings.Join(phases, ", "))
	}
	if _, err := time.ParseDuration(cmp.Or(w.Elapsed, "0")); err != nil {
		return source.Field("elapsed").Errorf("must be a duration such as 90s")
	}
	// Such a key would name no object, and so be absent whatever the definition does.
	for _, key := range slices.Sorted(maps.Keys(w.Objects)) {
		if !strings.Contains(key, "/") {
			return source.Field("objects").Field(key).Errorf("name an object as Kind/name")
		}
	}
	return nil
}
