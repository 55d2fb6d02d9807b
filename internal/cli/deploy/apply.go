package deploy

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/csaupgrade"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/operate"
)

// FieldManager is the manager of the CLI's writes.
const FieldManager = "lateen-cli"

// Change is what applying did to an Application or WorkflowRun.
type Change string

// The changes.
const (
	Created    Change = "created"
	Configured Change = "configured"
	Unchanged  Change = "unchanged"
	// Pinned is a new spec that the controller will ignore.
	Pinned Change = "configured, but pinned: the new spec takes effect once its publishVersion changes"
	// Restarted is a WorkflowRun that is run again, because its spec changed.
	Restarted Change = "configured and restarted"
)

// ApplySupport applies a batch's Support, and tells applied of each object.
func ApplySupport(ctx context.Context, c client.Client, batch Batch, applied func(*unstructured.Unstructured)) error {
	newKinds := false
	for _, document := range batch.Support {
		object := document.Content.DeepCopy()
		// A CRD that was just applied takes a moment to be served.
		notYetServed := func(err error) bool { return newKinds && meta.IsNoMatchError(err) }
		err := retry.OnError(wait.Backoff{Duration: 20 * time.Millisecond, Factor: 1.5, Steps: 12}, notYetServed,
			func() error { return apply(ctx, c, object) })
		if err != nil {
			return fmt.Errorf("%s: %s %s: %w", document.Origin, object.GetKind(), object.GetName(), err)
		}
		newKinds = newKinds || object.GetKind() == "CustomResourceDefinition"
		applied(object)
	}
	return nil
}

// apply leaves the stored object in object.
func apply(ctx context.Context, c client.Client, object *unstructured.Unstructured) error {
	namespaced, err := c.IsObjectNamespaced(object)
	if err != nil {
		return err
	}
	if !namespaced {
		object.SetNamespace("")
	}
	return c.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner(FieldManager), client.ForceOwnership)
}

// ApplyOwner applies an Application or WorkflowRun, and returns it as it is stored.
func ApplyOwner(ctx context.Context, c client.Client, document manifest.Document) (client.Object, Change, error) {
	owner, change, err := applyOwner(ctx, c, document)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %s: %w", document.Origin, Title(document.Object), err)
	}
	return owner, change, nil
}

func applyOwner(ctx context.Context, c client.Client, document manifest.Document) (client.Object, Change, error) {
	before, after := document.Content.DeepCopy(), document.Content.DeepCopy()
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error { return takeOverSpec(ctx, c, before) })
	if client.IgnoreNotFound(err) != nil {
		return nil, "", err
	}
	existed := !apierrors.IsNotFound(err)
	if before.GetDeletionTimestamp() != nil {
		return nil, "", errDeleting
	}
	if err := apply(ctx, c, after); err != nil {
		return nil, "", err
	}
	typed, err := c.Scheme().New(after.GroupVersionKind())
	if err != nil {
		return nil, "", err
	}
	owner := typed.(client.Object)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(after.Object, owner); err != nil {
		return nil, "", err
	}

	_, isRun := owner.(*v1alpha1.WorkflowRun)
	newSpec := after.GetGeneration() != before.GetGeneration()
	version := after.GetAnnotations()[oam.AnnotationPublishVersion]
	switch {
	case !existed:
		return owner, Created, nil
	case newSpec && isRun:
		return owner, Restarted, operate.Restart(ctx, c, owner)
	case newSpec && version != "" && version == runKey(owner):
		return owner, Pinned, nil
	case newSpec || !maps.Equal(before.GetLabels(), after.GetLabels()) || !maps.Equal(before.GetAnnotations(), after.GetAnnotations()):
		return owner, Configured, nil
	default:
		return owner, Unchanged, nil
	}
}

// takeOverSpec reads live, and makes the CLI the manager of what `vela up`, kubectl or a
// rollback wrote into its spec. A policy or workflow that the file has dropped would stay otherwise.
func takeOverSpec(ctx context.Context, c client.Client, live *unstructured.Unstructured) error {
	if err := c.Get(ctx, client.ObjectKeyFromObject(live), live); err != nil {
		return err
	}
	editors := sets.New[string]()
	for _, entry := range live.GetManagedFields() {
		var fields struct {
			Spec     json.RawMessage `json:"f:spec"`
			Metadata struct {
				Finalizers json.RawMessage `json:"f:finalizers"`
			} `json:"f:metadata"`
		}
		// A manager of finalizers is a controller, and must keep them.
		if entry.FieldsV1 != nil && json.Unmarshal(entry.FieldsV1.GetRawBytes(), &fields) == nil &&
			fields.Spec != nil && fields.Metadata.Finalizers == nil {
			editors.Insert(entry.Manager)
		}
	}
	patch, err := csaupgrade.UpgradeManagedFieldsPatch(live, editors, FieldManager)
	if err != nil || patch == nil {
		return err
	}
	return c.Patch(ctx, live, client.RawPatch(types.JSONPatchType, patch))
}
