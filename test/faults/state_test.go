package faults_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/operate"
)

// births holds every UID that a managed object has had, by namespace and then by kind and name. It
// shows what no end state can: that an object was deleted and made again, or a Job run twice.
var births = struct {
	sync.Mutex
	uids map[string]map[string][]types.UID
}{uids: map[string]map[string][]types.UID{}}

func countBirths(ctx context.Context) error {
	note := func(item any) {
		object := item.(client.Object)
		if object.GetLabels()[oam.LabelAppName]+object.GetLabels()[oam.LabelRunName] == "" || randomEnding.MatchString(object.GetName()) {
			return
		}
		births.Lock()
		defer births.Unlock()
		if births.uids[object.GetNamespace()] == nil {
			births.uids[object.GetNamespace()] = map[string][]types.UID{}
		}
		if uids := births.uids[object.GetNamespace()]; !slices.Contains(uids[titleOf(object)], object.GetUID()) {
			uids[titleOf(object)] = append(uids[titleOf(object)], object.GetUID())
		}
	}
	for _, kind := range []client.Object{&corev1.ConfigMap{}, &corev1.Secret{}, &corev1.PersistentVolumeClaim{}, &appsv1.Deployment{}, &batchv1.Job{}} {
		informer, err := cached.GetInformer(ctx, kind)
		if err == nil {
			_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: note, UpdateFunc: func(_, item any) { note(item) }})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// made returns how often an object, such as "Job migrate", has been created.
func (w *world) made(title string) int {
	births.Lock()
	defer births.Unlock()
	return len(births.uids[w.namespace][title])
}

// history lists the objects that have been created, with a count for any that was more than once.
func (w *world) history() string {
	births.Lock()
	defer births.Unlock()
	var made []string
	for title, uids := range births.uids[w.namespace] {
		if len(uids) > 1 {
			title += fmt.Sprintf(" x%d", len(uids))
		}
		made = append(made, title)
	}
	slices.Sort(made)
	return strings.Join(made, ", ")
}

// randomEnding matches the names of the Secrets that the controller keeps for itself.
var randomEnding = regexp.MustCompile(`(-context|-tracked)-[a-z0-9]+$`)

func titleOf(object client.Object) string {
	_, kind, _ := strings.Cut(fmt.Sprintf("%T", object), ".")
	return kind + " " + randomEnding.ReplaceAllString(object.GetName(), "$1")
}

// objects returns all that the controller may have made in the world.
func (w *world) objects(from client.Reader) (all []client.Object, err error) {
	for _, list := range []client.ObjectList{
		&v1beta1.ApplicationList{}, &v1alpha1.WorkflowRunList{}, &v1beta1.ApplicationRevisionList{}, &v1beta1.ResourceTrackerList{},
		&corev1.ConfigMapList{}, &corev1.SecretList{}, &corev1.PersistentVolumeClaimList{}, &appsv1.DeploymentList{}, &batchv1.JobList{},
	} {
		var within client.ListOption = client.InNamespace(w.namespace)
		if _, unscoped := list.(*v1beta1.ResourceTrackerList); unscoped {
			within = client.MatchingLabels{oam.LabelAppNamespace: w.namespace}
		}
		if err := from.List(w.Context(), list, within); err != nil {
			return nil, err
		}
		if err := meta.EachListItem(list, func(item runtime.Object) error {
			if object := item.(client.Object); object.GetName() != "kube-root-ca.crt" {
				all = append(all, object)
			}
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// state describes the world in sorted lines, without times and random names.
func (w *world) state(from client.Reader) ([]string, error) {
	objects, err := w.objects(from)
	distinct, _ := w.effects()
	lines := []string{fmt.Sprint("calls: ", distinct), strings.TrimSpace("made: " + w.history())}
	for _, object := range objects {
		lines = append(lines, describe(object, objects))
	}
	slices.Sort(lines)
	return lines, err
}

func describe(object client.Object, among []client.Object) string {
	words := []string{titleOf(object)}
	switch object := object.(type) {
	case *v1beta1.Application:
		words = append(words, string(object.Status.Phase))
		if run := object.Status.Workflow; run != nil {
			words = append(words, run.AppRevision)
		}
		words = append(words, fmt.Sprintf("applied=%d services=%d", len(object.Status.AppliedResources), len(object.Status.Services)))
	case *v1alpha1.WorkflowRun:
		words = append(words, string(object.Status.Phase))
	case *v1beta1.ApplicationRevision:
		if run := object.Status.Workflow; run != nil {
			words = append(words, string(run.Phase))
		}
	case *v1beta1.ResourceTracker:
		var names []string
		for _, entry := range object.Spec.ManagedResources {
			// A tracker may also list what its run never came to apply.
			if entry.Job != nil || slices.ContainsFunc(among, func(other client.Object) bool { return titleOf(other) == entry.Kind+" "+entry.Name }) {
				names = append(names, entry.Name)
			}
		}
		slices.Sort(names)
		return fmt.Sprint("ResourceTracker of ", object.Labels[oam.LabelAppName], " ", names)
	case *corev1.ConfigMap:
		words = append(words, object.Data["v"], object.Data["vars"])
	case *corev1.Secret:
		words = append(words, string(object.Data["v"]))
	case *batchv1.Job:
		words = append(words, object.Spec.Template.Spec.Containers[0].Image, fmt.Sprint("ttl=", *object.Spec.TTLSecondsAfterFinished))
	}
	if isOwner(object) {
		for step := range operate.Steps(operate.ProgressOf(object)) {
			words = append(words, step.Name+"="+string(step.Phase))
		}
	}
	if app := object.GetLabels()[oam.LabelAppName]; app != "" && len(object.GetOwnerReferences()) == 0 {
		words = append(words, "of", app, strings.ReplaceAll(object.GetAnnotations()[oam.AnnotationSharedBy], object.GetNamespace()+"/", "+"))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func isOwner(object client.Object) bool {
	switch object.(type) {
	case *v1beta1.Application, *v1alpha1.WorkflowRun:
		return true
	}
	return false
}

// linesOf returns the sorted lines of an indented text.
func linesOf(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	slices.Sort(lines)
	return lines
}

// awaitState waits until the world's lines, but for those that start with any of ignored, are those of want.
func (w *world) awaitState(from client.Reader, want string, ignored ...string) {
	w.Helper()
	isIgnored := func(line string) bool {
		return slices.ContainsFunc(ignored, func(start string) bool { return strings.HasPrefix(line, start) })
	}
	wanted := slices.DeleteFunc(linesOf(want), isIgnored)
	eventually(w.T, func() error {
		lines, err := w.state(from)
		if lines = slices.DeleteFunc(lines, isIgnored); err == nil && !slices.Equal(lines, wanted) {
			err = fmt.Errorf("%s holds\n\t%s\nwant\n\t%s", w.namespace, strings.Join(lines, "\n\t"), strings.Join(wanted, "\n\t"))
		}
		return err
	})
}
