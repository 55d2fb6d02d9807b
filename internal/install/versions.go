package install

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// keepVersions adds to a CRD's manifest the other versions that the cluster serves or has stored,
// as they are. An apply replaces the whole list, and their clients would find them gone.
func (in *installer) keepVersions(ctx context.Context, manifest *unstructured.Unstructured) error {
	live, err := in.crds().Get(ctx, manifest.GetName(), metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	// Both are valid CRDs, so these fields have their types.
	versions, _, _ := unstructured.NestedSlice(manifest.Object, "spec", "versions")
	existing, _, _ := unstructured.NestedSlice(live.Object, "spec", "versions")
	stored, _, _ := unstructured.NestedStringSlice(live.Object, "status", "storedVersions")
	nameOf := func(version any) string { return version.(map[string]any)["name"].(string) }
	for _, version := range existing {
		fields, name := version.(map[string]any), nameOf(version)
		ours := slices.ContainsFunc(versions, func(own any) bool { return nameOf(own) == name })
		if !ours && (fields["served"] == true || slices.Contains(stored, name)) {
			fields["storage"] = false
			versions = append(versions, fields)
		}
	}
	return unstructured.SetNestedSlice(manifest.Object, versions, "spec", "versions")
}
