package apply

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"

	"github.com/lateen-dev/lateen/internal/clusters"
)

const (
	// kubeVelaManager is the field manager of KubeVela's client-side writes.
	kubeVelaManager = "kubevela"
	// maxMendings bounds the rounds of mending, as the server names one unknown field of a map at a time.
	maxMendings = 50
	// schemaRefusal begins the message of a manifest that does not fit its kind's schema.
	schemaRefusal = "failed to create typed patch object"
	// valueRefusal begins that of a value which has the right type and the wrong form, such as a quantity.
	valueRefusal = "failed to convert new object"
)

var schemaComplaint = regexp.MustCompile(`(?m)(?:^\s*|: )(\.\S.*?): (?:field not declared in schema|duplicate entries for key (\[.*\]))$`)

// patcher is a client's Patch or TryPatch.
type patcher func(ctx context.Context, ref clusters.Ref, kind types.PatchType, body any) (*clusters.Object, error)

// mending is a complaint of the server's about something that other ways of writing let pass.
type mending struct {
	path string
	// repeatedKey is set for a list that repeats a key. The last item with it wins.
	repeatedKey string
	// null is set for a null that a custom resource does not allow. It is dropped, as a field is
	// that the kind does not declare.
	null bool
}

func mendingsFor(err error) []mending {
	var all []mending
	if strings.Contains(err.Error(), schemaRefusal) {
		for _, complaint := range schemaComplaint.FindAllStringSubmatch(err.Error(), -1) {
			all = append(all, mending{path: complaint[1], repeatedKey: complaint[2]})
		}
	}
	for _, field := range invalidFields(err, nullPhrase) {
		all = append(all, mending{path: "." + field, null: true})
	}
	return all
}

func (m mending) applyTo(object *unstructured.Unstructured) (changed bool) {
	if m.repeatedKey != "" {
		return keepLast(object.Object, m.path, m.repeatedKey)
	}
	return dropField(object.Object, m.path)
}

// warn tells the user of a setting that is lost.
func (m mending) warn(ref clusters.Ref, warn func(string)) {
	if m.repeatedKey == "" && !m.null {
		warn(fmt.Sprintf("%s: left out %s, which a %s does not have", ref, strings.TrimPrefix(m.path, "."), ref.Kind.Kind))
	}
}

// serverSideApply applies an object, mending it as the server complains, and telling mended of each change.
func serverSideApply(ctx context.Context, patch patcher, object *unstructured.Unstructured, mended func(mending)) (*clusters.Object, error) {
	ref := clusters.RefOf(object)
	for round := 0; ; round++ {
		live, err := patch(ctx, ref, types.ApplyPatchType, object.Object)
		if err == nil || round == maxMendings {
			return live, err
		}
		done := map[mending]bool{}
		for _, m := range mendingsFor(err) {
			if !done[m] && m.applyTo(object) {
				done[m] = true
				mended(m)
			}
		}
		if len(done) == 0 {
			return nil, err
		}
	}
}

// takeOverFields gives us the fields that KubeVela wrote, or those that a manifest drops would stay for ever.
func (a *Applier) takeOverFields(ctx context.Context, live *clusters.Object) (*clusters.Object, error) {
	byKubeVela := func(w clusters.Writer) bool {
		return w.Manager == kubeVelaManager && w.Operation == string(metav1.ManagedFieldsOperationUpdate) && w.Subresource == ""
	}
	if !slices.ContainsFunc(live.Writers, byKubeVela) {
		return live, nil
	}
	text, err := a.Client.GetJSON(ctx, live.Ref())
	if err != nil {
		return nil, err
	}
	var whole metav1.PartialObjectMetadata
	if err := json.Unmarshal(text, &whole); err != nil {
		return nil, err
	}
	if whole.ResourceVersion != live.ResourceVersion {
		return nil, errMustRead
	}
	patch, err := csaupgrade.UpgradeManagedFieldsPatch(&whole, sets.New(kubeVelaManager), clusters.FieldManager)
	if err != nil || patch == nil {
		return live, err
	}
	return a.Client.Patch(ctx, live.Ref(), types.JSONPatchType, json.RawMessage(patch))
}

// classify marks the API server's errors that no retry can mend.
func classify(err error) error {
	switch {
	case err == nil:
		return nil
	case isImmutable(err):
		return refuse("%s cannot change in place; a resource-update policy that lists it in recreateFields deletes and creates the object instead",
			strings.Join(immutableFields(err), ", "))
	case apierrors.IsInvalid(err) && !isAllocated(err), apierrors.IsBadRequest(err), apierrors.IsRequestEntityTooLargeError(err):
		return RefusedError{err}
	case strings.Contains(err.Error(), schemaRefusal), strings.Contains(err.Error(), valueRefusal):
		return refuse("%s", strings.Join(strings.Fields(serverDetail.ReplaceAllString(err.Error(), "")), " "))
	default:
		return err
	}
}

// serverDetail is the server's preamble to such a message, and the Go syntax in which it shows a
// value of the wrong type, which may be secret.
var serverDetail = regexp.MustCompile(`^.*Kind=\w+\)?: |(?m:, got &.*$)`)

// isAllocated reports a clash over a port or an address, which ends when its holder goes.
func isAllocated(err error) bool { return strings.Contains(err.Error(), "already allocated") }

func isImmutable(err error) bool { return len(immutableFields(err)) > 0 }

// immutablePhrase covers the ways in which Kubernetes' own kinds say it.
var immutablePhrase = regexp.MustCompile(`immutable|may not change|cannot change|may not be changed|updates to statefulset spec for fields other than`)

var nullPhrase = regexp.MustCompile(`must be of type [\w,]+: "null"$`)

func immutableFields(err error) []string { return invalidFields(err, immutablePhrase) }

// invalidFields returns the fields of which the server's validation has said something.
func invalidFields(err error, phrase *regexp.Regexp) []string {
	var status apierrors.APIStatus
	if !apierrors.IsInvalid(err) || !errors.As(err, &status) || status.Status().Details == nil {
		return nil
	}
	var fields []string
	for _, cause := range status.Status().Details.Causes {
		if phrase.MatchString(cause.Message) && !slices.Contains(fields, cause.Field) {
			fields = append(fields, cause.Field)
		}
	}
	return fields
}
