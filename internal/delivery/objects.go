package delivery

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/secrets"
	"github.com/lateen-dev/lateen/providers"
)

// An object that cannot be applied yet is tried again this often. That spends no retry for as
// long as the Application is itself about to clear the way, or anyone else may just be doing so.
const (
	notYetPoll       = 200 * time.Millisecond
	expectedPatience = 5 * time.Minute
	strangerPatience = 5 * time.Second
)

// Cluster is what deliveries act on.
type Cluster struct {
	*apply.Applier
	Members *clusters.Members
}

// writer is how one kind of owner changes objects.
type writer interface {
	Apply(ctx context.Context, creator string, manifests []*apply.Manifest) ([]*clusters.Object, error)
	Patch(ctx context.Context, ref clusters.Ref, patch []byte) (*clusters.Object, error)
	Delete(ctx context.Context, ref clusters.Ref) error
}

// Objects is what `vela/kube` and `vela/query` act through.
type Objects struct {
	cluster Cluster
	writer  writer
	// readInRendering, if set, is told of the Secrets that are read with no step to mask them.
	readInRendering *secrets.Masker
}

// Untracked returns the Objects of an owner that collects nothing, and marks what it applies with ownerLabels.
func Untracked(cluster Cluster, ownerLabels map[string]string, warn func(string)) Objects {
	return Objects{cluster: cluster, writer: untracked{cluster.Applier, ownerLabels, warn}}
}

type untracked struct {
	*apply.Applier
	ownerLabels map[string]string
	warn        func(string)
}

func (u untracked) Apply(ctx context.Context, _ string, manifests []*apply.Manifest) ([]*clusters.Object, error) {
	return u.ApplyUntracked(ctx, u.ownerLabels, manifests, u.warn)
}

func (u untracked) Delete(ctx context.Context, ref clusters.Ref) error {
	return u.DeleteUntracked(ctx, ref)
}

// locate returns an object's identity, and has the step watch it.
func (o Objects) locate(step providers.Step, cluster string, object *unstructured.Unstructured) clusters.Ref {
	ref := clusters.RefOf(object)
	ref.Cluster = clusters.Normal(cluster)
	if ref = o.cluster.Scoped(ref); step != nil {
		step.Watch(ref.Key())
	}
	return ref
}

// Apply implements kube.Objects.
func (o Objects) Apply(ctx context.Context, step providers.Step, cluster string, objects ...*unstructured.Unstructured) ([]*unstructured.Unstructured, error) {
	for i, object := range objects {
		if object.GetName() == "" {
			if err := generateName(ctx, step, object, i); err != nil {
				return nil, err
			}
		}
		// The label is what takes a manifest to its cluster.
		if labelled := clusters.RefOf(object).Cluster; cluster != "" && clusters.Normal(cluster) != labelled {
			if err := unstructured.SetNestedField(object.Object, cluster, "metadata", "labels", oam.LabelCluster); err != nil {
				return nil, providers.Permanent(err)
			}
		}
		o.locate(step, clusters.RefOf(object).Cluster, object)
	}
	if !slices.ContainsFunc(objects, func(object *unstructured.Unstructured) bool { return o.isFleeting(step, object) }) {
		return o.applyAll(ctx, step, objects...)
	}
	return o.applyOneByOne(ctx, step, objects)
}

func (o Objects) applyAll(ctx context.Context, step providers.Step, objects ...*unstructured.Unstructured) ([]*unstructured.Unstructured, error) {
	manifests := make([]*apply.Manifest, len(objects))
	for i, object := range objects {
		manifests[i] = apply.NewManifest(object)
	}
	live, err := o.writer.Apply(ctx, v1beta1.CreatorWorkflow, manifests)
	if err != nil {
		return nil, forStep(err, step)
	}
	return decodeAll(live)
}

// generateName gives the same name on every attempt, where the API server would make another object each time.
func generateName(ctx context.Context, step providers.Step, object *unstructured.Unstructured, position int) error {
	if step == nil {
		return providers.Permanent(errors.New("metadata.name is required outside a workflow step"))
	}
	content, err := json.Marshal(object.Object)
	if err != nil {
		return err
	}
	const maxPrefix, suffixBytes = 55, 4 // together, the 63 characters of a label
	sum := sha256.Sum256(fmt.Append(content, step.ID(), position))
	prefix := object.GetGenerateName()
	object.SetName(prefix[:min(len(prefix), maxPrefix)] + hex.EncodeToString(sum[:suffixBytes]))
	return step.Checkpoint(ctx)
}

// forStep says whether an error of the applier is worth a wait, a retry or neither.
func forStep(err error, step providers.Step) error {
	if errors.As(err, &apply.RefusedError{}) {
		return providers.Permanent(err)
	}
	if message := silence(err); message != "" && step != nil {
		step.Watch(ClustersKey)
		return &providers.WaitError{Message: message}
	}
	if clusters.IsOutage(err) && step != nil { // or an outage of a minute would fail every run under way
		return &providers.WaitError{Message: err.Error()}
	}
	if notYet, ok := errors.AsType[apply.NotYetError](err); ok && step != nil {
		waited := step.Now().Sub(step.Started())
		if waited < strangerPatience || notYet.Expected && waited < expectedPatience {
			return &providers.WaitError{Message: err.Error(), After: max(notYetPoll, waited/10)}
		}
	}
	return err
}

func decodeAll(objects []*clusters.Object) (decoded []*unstructured.Unstructured, err error) {
	decoded = make([]*unstructured.Unstructured, len(objects))
	for i, object := range objects {
		if decoded[i], err = object.Unstructured(); err != nil {
			return nil, err
		}
	}
	return decoded, nil
}

// Get implements kube.Objects.
func (o Objects) Get(ctx context.Context, step providers.Step, cluster string, identity *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	live, err := o.cluster.Client.Get(ctx, o.locate(step, cluster, identity))
	if err != nil {
		return nil, forStep(err, step)
	}
	o.noteSecrets(step, live)
	return live.Unstructured()
}

// List implements kube.Objects.
func (o Objects) List(ctx context.Context, step providers.Step, cluster string, kind schema.GroupVersionKind, namespace string, matching map[string]string) (*unstructured.UnstructuredList, error) {
	// Validation keeps a value from adding terms of its own to the selector.
	selector, err := labels.ValidatedSelectorFromSet(matching)
	if err != nil {
		return nil, providers.Permanent(err)
	}
	found, err := o.cluster.Client.List(ctx, clusters.Query{Cluster: cluster, Kind: kind, Namespace: namespace, Labels: selector.String()})
	if err != nil {
		return nil, forStep(err, step)
	}
	o.noteSecrets(step, found...)
	items, err := decodeAll(found)
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	for _, item := range items {
		list.Items = append(list.Items, *item)
	}
	return list, err
}

// Delete implements kube.Objects.
func (o Objects) Delete(ctx context.Context, step providers.Step, cluster string, identity *unstructured.Unstructured) error {
	ref := o.locate(step, cluster, identity)
	forgetJob(step, ref)
	return forStep(o.writer.Delete(ctx, ref), step)
}

// Patch implements kube.Objects.
func (o Objects) Patch(ctx context.Context, step providers.Step, cluster string, live, patched *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	before, beforeErr := live.MarshalJSON()
	after, afterErr := patched.MarshalJSON()
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return nil, err
	}
	difference, err := jsonpatch.CreateMergePatch(before, after)
	if err != nil {
		return nil, err
	}
	written, err := o.writer.Patch(ctx, o.locate(step, cluster, live), difference)
	if err != nil {
		return nil, forStep(err, step)
	}
	return written.Unstructured()
}

// PodLogs implements query.Logs.
func (o Objects) PodLogs(ctx context.Context, cluster, namespace, pod string, options *corev1.PodLogOptions) ([]byte, error) {
	return o.cluster.Client.Logs(ctx, clusters.Ref{Cluster: cluster, Kind: podKind, Namespace: namespace, Name: pod}, options)
}
