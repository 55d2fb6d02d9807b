package lint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/lateen-dev/lateen/api/crds"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/manifest"
)

const (
	requestsInFlight = 8
	// setupTimeout bounds the wait for a new kind to be served, which one whose names clash never is.
	setupTimeout = 30 * time.Second
	setupPoll    = 10 * time.Millisecond
)

// DryRun adds what an API server has against the objects. It creates their namespaces and the
// CRDs among them for real, so the server must be a sandbox's.
func (r *Result) DryRun(ctx context.Context, config *rest.Config) error {
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	discovered, err := apiutil.NewDynamicRESTMapper(config, httpClient)
	if err != nil {
		return err
	}
	mapper := &settlingMapper{RESTMapper: discovered}
	client, err := clusters.NewClient(config, httpClient, mapper)
	if err != nil {
		return err
	}
	if err := r.prepare(ctx, client); err != nil {
		return err
	}
	mapper.settle()
	spoken := map[manifest.Position]bool{}
	for _, finding := range r.findings {
		spoken[finding.Position] = spoken[finding.Position] || finding.Level == Error
	}
	verdicts, errs := make([][]verdict, len(r.candidates)), make([]error, len(r.candidates))
	inParallel(len(r.candidates), requestsInFlight, func(i int) { verdicts[i], errs[i] = r.candidates[i].judge(ctx, client) })
	// One wrong value often goes into several fields and objects.
	for _, v := range slices.Concat(verdicts...) {
		if !v.ofValue || !spoken[v.Position] {
			r.findings = append(r.findings, v.Finding)
			spoken[v.Position] = spoken[v.Position] || v.ofValue && v.Level == Error
		}
	}
	return cmp.Or(errs...)
}

// prepare creates what the candidates need to exist.
func (r *Result) prepare(ctx context.Context, client *clusters.Client) error {
	own, err := crds.All()
	if err != nil {
		return err
	}
	kinds, namespaces := map[schema.GroupKind]bool{}, map[string]bool{}
	var given []*unstructured.Unstructured
	for _, c := range r.candidates {
		kinds[c.object.GroupVersionKind().GroupKind()] = true
		if c.object.GetKind() == "CustomResourceDefinition" {
			given = append(given, c.object)
		}
		// A bare Pod is admitted only once its namespace has a service account.
		if name := c.object.GetNamespace(); len(validation.IsDNS1123Label(name)) == 0 {
			namespaces[name] = namespaces[name] || c.object.GetKind() == "Pod"
		}
	}
	for name, hasPods := range namespaces {
		err := create(ctx, client, "Namespace", "", name)
		if err == nil && hasPods {
			err = create(ctx, client, "ServiceAccount", name, "default")
		}
		if err != nil {
			return err
		}
	}
	var installed []schema.GroupVersionKind
	for _, crd := range slices.Concat(own, given) {
		if served := servedBy(crd); len(served) > 0 && kinds[served[0].GroupKind()] && install(ctx, client, crd) {
			installed = append(installed, served...)
		}
	}
	err = wait.PollUntilContextTimeout(ctx, setupPoll, setupTimeout, true, func(ctx context.Context) (bool, error) {
		installed = slices.DeleteFunc(installed, func(kind schema.GroupVersionKind) bool {
			_, err := client.List(ctx, clusters.Query{Kind: kind, MetadataOnly: true})
			return err == nil
		})
		return len(installed) == 0, nil
	})
	if err != nil {
		return fmt.Errorf("wait for the sandbox to serve %s: %w", installed[0].Kind, err)
	}
	return nil
}

func create(ctx context.Context, client *clusters.Client, kind, namespace, name string) error {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind(kind))
	object.SetNamespace(namespace)
	object.SetName(name)
	_, err := client.Patch(ctx, clusters.RefOf(object), types.ApplyPatchType, object.Object)
	return err
}

func servedBy(crd *unstructured.Unstructured) (kinds []schema.GroupVersionKind) {
	group, _, _ := unstructured.NestedString(crd.Object, "spec", "group")
	kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
	versions, _, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "versions")
	list, _ := versions.([]any)
	for _, version := range list {
		if fields, _ := version.(map[string]any); fields["served"] == true {
			kinds = append(kinds, schema.GroupVersionKind{Group: group, Version: fmt.Sprint(fields["name"]), Kind: kind})
		}
	}
	return kinds
}

// install reports whether the server took a CRD. If not, the CRD's own dry run says why.
func install(ctx context.Context, client *clusters.Client, crd *unstructured.Unstructured) bool {
	crd = local(crd)
	crd.SetNamespace("")
	unstructured.RemoveNestedField(crd.Object, "spec", "conversion") // the server would call its webhook
	_, err := client.Patch(ctx, clusters.RefOf(crd), types.ApplyPatchType, crd.Object)
	return err == nil
}

// local returns a copy that goes to the sandbox, whatever cluster the object is meant for.
func local(object *unstructured.Unstructured) *unstructured.Unstructured {
	object = object.DeepCopy()
	unstructured.RemoveNestedField(object.Object, "metadata", "labels", oam.LabelCluster)
	return object
}

// verdict is a finding of the server's. ofValue says that its position is that of the very value.
type verdict struct {
	Finding
	ofValue bool
}

func (c candidate) judge(ctx context.Context, client *clusters.Client) (verdicts []verdict, err error) {
	object, kind := local(c.object), c.object.GroupVersionKind()
	var complaints []apply.Complaint
	if problems := validation.IsDNS1123Label(object.GetNamespace()); len(problems) > 0 {
		complaints = append(complaints, apply.Complaint{Field: "metadata.namespace", Message: problems[0]})
		object.SetNamespace(corev1.NamespaceDefault)
	}
	more, err := apply.Validate(ctx, client, object)
	switch unchecked := (apply.Complaint{Field: "kind"}); {
	case meta.IsNoMatchError(err) && (scheme.Scheme.IsGroupRegistered(kind.Group) || !strings.Contains(kind.Group, ".")):
		more = append(more, notServed(client, kind))
	case meta.IsNoMatchError(err):
		unchecked.Message = fmt.Sprintf("no CRD for it in %s was given", kind.GroupVersion())
		verdicts = append(verdicts, c.verdictOn(unchecked, Unchecked))
	case apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || apierrors.IsMethodNotSupported(err): // it needs what only the real cluster has
		unchecked.Message = err.Error()
		verdicts = append(verdicts, c.verdictOn(unchecked, Unchecked))
	case errors.As(err, new(*apierrors.StatusError)):
		more = append(more, apply.Complaint{Message: err.Error()})
	case err != nil:
		return nil, err
	}
	for _, complaint := range append(complaints, more...) {
		if v := c.verdictOn(complaint, Error); v.Level != "" {
			verdicts = append(verdicts, v)
		}
	}
	return verdicts, nil
}

func notServed(client *clusters.Client, kind schema.GroupVersionKind) apply.Complaint {
	if served, err := client.Served(kind); err == nil {
		return apply.Complaint{Field: "apiVersion", Message: fmt.Sprintf("Kubernetes serves it as %s, not as %s", served.GroupVersion(), kind.GroupVersion())}
	}
	return apply.Complaint{Field: "kind", Message: fmt.Sprintf("Kubernetes has no such kind in %s", kind.GroupVersion())}
}

// verdictOn has no level if the complaint is about a value that an input will replace.
func (c candidate) verdictOn(complaint apply.Complaint, level Level) verdict {
	path, exists := culprit(c.object.Object, complaint)
	site, traced := c.trace(path)
	ofValue := exists && traced
	parts := []string{fmt.Sprintf("%s %q", c.object.GetKind(), c.object.GetName()), complaint.Message}
	if field := strings.TrimPrefix(complaint.Field, "."); field != "" && level != Unchecked {
		parts = slices.Insert(parts, 1, field)
	}
	var proviso string
	switch {
	case level == Unchecked:
	case complaint.Harmless:
		level = Warning
	case c.isFed != nil && c.isFed(site.Place):
		return verdict{}
	case c.isFed != nil && !ofValue:
		level, proviso = Warning, " (unless an input mends it)"
	case c.adopted && !ofValue:
		level, proviso = Warning, " (unless the object that is taken over has it)"
	}
	message := site.Wrap(errors.New(strings.Join(parts, ": ") + proviso)).Error()
	return verdict{Finding{c.locate(site.Place), level, message}, ofValue}
}
