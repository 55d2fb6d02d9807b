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
)

var schemaComplaint = regexp.MustCompile(`(?m)(?:^\s*|: )(\.\S.*?): (?:field not declared in schema|duplicate entries for key (\[.*\]))$`)

// serverSideApply applies an object, which it may change. Two things that other ways of writing
// let pass are errors here, and are mended as the server names them: a repeated list key, of which
// the last wins, and a field that the kind does not declare, which is dropped with a warning.
func (a *Applier) serverSideApply(ctx context.Context, object *unstructured.Unstructured, warn func(string)) (*clusters.Object, error) {
	ref := clusters.RefOf(object)
	for round := 0; ; round++ {
		live, err := a.Client.Patch(ctx, ref, types.ApplyPatchType, object.Object)
		if err == nil || round == maxMendings || !strings.Contains(err.Error(), schemaRefusal) {
			return live, err
		}
		mended := false
		for _, complaint := range schemaComplaint.FindAllStringSubmatch(err.Error(), -1) {
			if path, repeatedKey := complaint[1], complaint[2]; repeatedKey != "" {
				mended = keepLast(object.Object, path, repeatedKey) || mended
			} else if dropField(object.Object, path) {
				mended = true
				warn(fmt.Sprintf("%s: left out %s, which a %s does not have", ref, strings.TrimPrefix(path, "."), ref.Kind.Kind))
			}
		}
		if !mended {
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
	case strings.Contains(err.Error(), schemaRefusal):
		_, cause, _ := strings.Cut(err.Error(), "): ")
		return refuse("%s", strings.Join(strings.Fields(valueDump.ReplaceAllString(cause, "")), " "))
	default:
		return err
	}
}

// valueDump is the Go syntax in which the server shows a value of the wrong type, which may be secret.
var valueDump = regexp.MustCompile(`(?m), got &.*$`)

// isAllocated reports a clash over a port or an address, which ends when its holder goes.
func isAllocated(err error) bool { return strings.Contains(err.Error(), "already allocated") }

func isImmutable(err error) bool { return len(immutableFields(err)) > 0 }

// immutablePhrase covers the ways in which Kubernetes' own kinds say it.
var immutablePhrase = regexp.MustCompile(`immutable|may not change|cannot change|may not be changed|updates to statefulset spec for fields other than`)

func immutableFields(err error) []string {
	var status apierrors.APIStatus
	if !apierrors.IsInvalid(err) || !errors.As(err, &status) || status.Status().Details == nil {
		return nil
	}
	var fields []string
	for _, cause := range status.Status().Details.Causes {
		if immutablePhrase.MatchString(cause.Message) && !slices.Contains(fields, cause.Field) {
			fields = append(fields, cause.Field)
		}
	}
	return fields
}
