package migrate

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/delivery"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/render"
)

// maxPaths is how many fields a finding names.
const maxPaths = 4

// These match a kind, a space, and the path of a field.
var (
	immutableField = regexp.MustCompile(`^(` +
		`(Deployment|ReplicaSet|DaemonSet|StatefulSet|Job) spec\.selector|StatefulSet spec\.(serviceName|volumeClaimTemplates|podManagementPolicy)|` +
		`Job spec\.(template|completions|completionMode)|Service spec\.clusterIPs?|Secret type|(Cluster)?RoleBinding roleRef|` +
		`PersistentVolumeClaim spec\.(accessModes|storageClassName|volumeMode|volumeName|selector|dataSource))\b`)
	podField = regexp.MustCompile(`^(Pod spec|\S+ spec\.(template|jobTemplate))\b`)
)

// compare sets what the present revision renders against the manifests that KubeVela stored for it.
func (a *application) compare(release *plan.Release, report *preflight.Report) {
	applied, manifests := map[string]v1beta1.ManagedResource{}, map[string][]json.RawMessage{}
	for _, resource := range a.app.Status.AppliedResources {
		key := apply.RefOf(resource).Key()
		if entry := a.entries[key]; entry.Component != "" && entry.Hash == "" && !entry.Deleted { // ours have a hash
			if applied[key] = entry; entry.Raw != nil {
				manifests[entry.Component] = append(manifests[entry.Component], entry.Raw.Raw)
			}
		}
	}
	// Of two steps that apply one object, the later counts.
	rendered, unsure := map[string]*unstructured.Unstructured{}, map[string]string{}
	for _, entry := range applied {
		unsure[entry.Component] = "only a run can render it"
	}
	var skipped []string
	for _, component := range report.Components {
		if !component.Exact || clusters.Normal(component.Cluster) != "" && !a.registered[component.Cluster] {
			skipped = append(skipped, component.Name)
			continue
		}
		delete(unsure, component.Name)
		for _, object := range objectsOf(release, component, manifests[component.Name]) {
			rendered[a.keyOf(object.Unstructured)] = object.Unstructured
		}
	}
	for key, entry := range applied {
		switch object := rendered[key]; {
		case entry.Raw == nil:
			unsure[entry.Component] = "under apply-once, KubeVela stores no manifest"
		case object != nil:
			a.compareObject(apply.RefOf(entry.AppliedResource), entry.Raw.Raw, object)
		case slices.Contains(skipped, entry.Component):
			unsure[entry.Component] = "only a run can render it"
		case unsure[entry.Component] == "":
			a.find(Differs, "%s is no longer rendered under that name, so the next revision removes it", apply.RefOf(entry.AppliedResource))
		}
	}
	for name, why := range unsure {
		if _, declared := release.Component(name); declared { // and no custom policy
			a.find(Note, "component %q was not compared: %s", name, why)
		}
	}
}

// objectsOf returns a component's objects as a run would apply them.
func objectsOf(release *plan.Release, component preflight.Component, manifests []json.RawMessage) []render.Object {
	request, _ := release.Request(component.Instance) // it has been rendered from this
	hash, _ := render.ComponentHash(request.Component)
	if kept := delivery.FindRevision(component.Result, hash, manifests); kept != nil {
		return delivery.WithRevision(component.Result, kept).Objects
	}
	return component.Result.Objects
}

// keyOf goes by the trackers for whether a kind has a namespace, since its cluster may be another.
func (a *application) keyOf(object *unstructured.Unstructured) string {
	ref := clusters.RefOf(object)
	if _, tracked := a.entries[ref.Key()]; !tracked {
		ref.Namespace = ""
	}
	return ref.Key()
}

func (a *application) compareObject(ref clusters.Ref, stored []byte, object *unstructured.Unstructured) {
	var was, is map[string]any
	text, err := object.MarshalJSON()
	if err == nil {
		err = errors.Join(json.Unmarshal(stored, &was), json.Unmarshal(text, &is))
	}
	if err != nil {
		a.find(Note, "%s was not compared: %v", ref, err)
		return
	}
	byKind := map[Kind][]string{}
	for _, path := range differences("", delivery.Substance(was), delivery.Substance(is)) {
		kind, field := Differs, ref.Kind.Kind+" "+path
		if immutableField.MatchString(field) {
			kind = Immutable
		} else if podField.MatchString(field) {
			kind = Pods
		}
		byKind[kind] = append(byKind[kind], path)
	}
	for kind, paths := range byKind {
		if len(paths) > maxPaths {
			paths = append(paths[:maxPaths], fmt.Sprintf("and %d more", len(paths)-maxPaths))
		}
		a.find(kind, "the next run changes %s in %s", ref, strings.Join(paths, ", "))
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.report.Compared++
}

// differences returns the paths at which two trees differ.
func differences(path string, was, is any) (paths []string) {
	wasMap, _ := was.(map[string]any)
	isMap, _ := is.(map[string]any)
	wasList, _ := was.([]any)
	isList, _ := is.([]any)
	switch {
	case wasMap != nil && isMap != nil:
		both := maps.Clone(wasMap)
		maps.Copy(both, isMap)
		for _, key := range slices.Sorted(maps.Keys(both)) {
			paths = append(paths, differences(strings.TrimPrefix(path+"."+key, "."), wasMap[key], isMap[key])...)
		}
	case len(wasList) > 0 && len(wasList) == len(isList):
		for i := range wasList {
			paths = append(paths, differences(fmt.Sprintf("%s[%d]", path, i), wasList[i], isList[i])...)
		}
	case !reflect.DeepEqual(was, is):
		paths = []string{path}
	}
	return paths
}
