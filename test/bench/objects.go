package main

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

// writers is how many requests the bench has in flight.
const writers = 8

var (
	applications = v1beta1.GroupVersion.WithResource("applications")
	trackers     = v1beta1.GroupVersion.WithResource("resourcetrackers")
	workflowRuns = v1alpha1.GroupVersion.WithResource("workflowruns")
	deployments  = schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}
	services     = schema.GroupVersionResource{Version: "v1", Resource: "services"}
	configMaps   = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
)

// object reads one of this program's own manifests.
func object(format string, args ...any) *unstructured.Unstructured {
	parsed := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(fmt.Sprintf(format, args...), "\t", " ")), parsed); err != nil {
		panic(err)
	}
	return parsed
}

// list joins n items for a YAML list.
func list(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ", ")
}

func many(n int, one func(i int) *unstructured.Unstructured) []*unstructured.Unstructured {
	objects := make([]*unstructured.Unstructured, n)
	for i := range objects {
		objects[i] = one(i)
	}
	return objects
}

func application(namespace, name, spec string) *unstructured.Unstructured {
	return object("{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {namespace: %s, name: %s}, spec: {%s}}", namespace, name, spec)
}

func webservices(prefix string, n int, tag string) string {
	return "components: [" + list(n, func(i int) string {
		return fmt.Sprintf(`{name: %[1]s, type: webservice,
			properties: {image: "example.test/%[1]s:%[2]s", cpu: 100m, ports: [{port: 8080, expose: true}], env: [{name: SERVICE, value: %[1]s}]},
			traits: [{type: scaler, properties: {replicas: 2}}, {type: labels, properties: {team: %[1]s}}]}`, fmt.Sprint(prefix, "-", i), tag)
	}) + "]"
}

// inOrder is an Application that applies n web services one after another.
func inOrder(namespace, name string, n int, tag string) *unstructured.Unstructured {
	steps := list(n, func(i int) string {
		return fmt.Sprintf("{name: %[1]s-%[2]d, type: apply-component, properties: {component: %[1]s-%[2]d}}", name, i)
	})
	return application(namespace, name, webservices(name, n, tag)+", workflow: {steps: ["+steps+"]}")
}

func shop(namespace, name, tag string) *unstructured.Unstructured {
	return inOrder(namespace, name, 3, tag)
}

func stepDefinition(name, template string) *unstructured.Unstructured {
	return object("{apiVersion: core.oam.dev/v1beta1, kind: WorkflowStepDefinition, metadata: {namespace: vela-system, name: %s}, spec: {schematic: {cue: {template: %q}}}}", name, template)
}

func inParallel(n int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(writers)
	for i := range n {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}

// apply returns the objects as they were stored.
func (b *bench) apply(objects ...*unstructured.Unstructured) ([]*unstructured.Unstructured, error) {
	stored := make([]*unstructured.Unstructured, len(objects))
	return stored, inParallel(len(objects), func(i int) (err error) {
		resource, _ := meta.UnsafeGuessKindToResource(objects[i].GroupVersionKind())
		stored[i], err = b.client.Resource(resource).Namespace(objects[i].GetNamespace()).
			Apply(b.ctx, objects[i].GetName(), objects[i], metav1.ApplyOptions{FieldManager: "bench", Force: true})
		return err
	})
}

func (b *bench) put(objects ...*unstructured.Unstructured) error {
	_, err := b.apply(objects...)
	return err
}

func (b *bench) createNamespace(name string) error {
	return b.put(object("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", name))
}

// deploy applies Applications, and returns when each has finished the workflow of its new spec.
func (b *bench) deploy(apps ...*unstructured.Unstructured) error {
	waiting, err := b.apply(apps...)
	if err != nil {
		return err
	}
	runOf := func(app *unstructured.Unstructured) string { return text(app, "status", "workflow", "appRevision") }
	var failed error
	err = b.await("Applications to run", func() bool {
		for ; len(waiting) > 0; waiting = waiting[1:] {
			now := latest(b.applications, waiting[0])
			phase, isCurrent := text(now, "status", "status"), number(now, "status", "observedGeneration") >= waiting[0].GetGeneration()
			if isCurrent && phase == string(v1beta1.PhaseWorkflowFailed) {
				failed = fmt.Errorf("%s has failed: %v", now.GetName(), now.Object["status"])
				return true
			}
			if !isCurrent || phase != string(v1beta1.PhaseRunning) || runOf(now) == runOf(waiting[0]) {
				return false
			}
		}
		return true
	})
	return errors.Join(err, failed)
}

// expect fails unless a namespace holds n objects of a resource, with the given labels.
func (b *bench) expect(n int, resource schema.GroupVersionResource, namespace, labels string) error {
	found, err := b.client.Resource(resource).Namespace(namespace).List(b.ctx, metav1.ListOptions{LabelSelector: labels})
	if err == nil && len(found.Items) != n {
		return fmt.Errorf("there are %d %s, and there should be %d", len(found.Items), resource.Resource, n)
	}
	return err
}

// ready counts a namespace's Deployments that have been reported ready with an image of the tag.
func (b *bench) ready(namespace, tag string) (n int) {
	for _, deployment := range in(b.seen.deployments, namespace) {
		containers, _, _ := unstructured.NestedFieldNoCopy(deployment.Object, "spec", "template", "spec", "containers")
		image, _ := containers.([]any)[0].(map[string]any)["image"].(string)
		if strings.HasSuffix(image, tag) && number(deployment, "status", "observedGeneration") == deployment.GetGeneration() {
			n++
		}
	}
	return n
}

// expectServing fails a controller that says "running" without having delivered n web services.
func (b *bench) expectServing(n int, namespace, tag string) error {
	if ready := b.ready(namespace, tag); ready != n {
		return fmt.Errorf("%d Deployments of %s are ready, and %d should be", ready, tag, n)
	}
	return b.expect(n, services, namespace, "")
}
