package frozen_test

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/server/v3/embed"
	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

var freeze = flag.String("freeze", "", "first write a new sample of this name, such as that of a release")

const (
	samples   = "testdata/samples"
	separator = "---\n"
)

// stored returns all that the story has left in the cluster, but for pods and what follows from them.
func (w *world) stored() (objects []unstructured.Unstructured) {
	w.Helper()
	for version, kinds := range map[schema.GroupVersion][]string{
		{Version: "v1"}:                {"Namespace", "ConfigMap", "Secret", "Service"},
		{Group: "apps", Version: "v1"}: {"Deployment", "ReplicaSet", "ControllerRevision"},
		v1alpha1.GroupVersion:          {"Workflow", "WorkflowRun"},
		v1beta1.GroupVersion:           {"Application", "ApplicationRevision", "ResourceTracker", "ComponentDefinition", "WorkflowStepDefinition", "DefinitionRevision"},
	} {
		for _, kind := range kinds {
			var list unstructured.UnstructuredList
			list.SetGroupVersionKind(version.WithKind(kind + "List"))
			w.must(w.List(w.Context(), &list))
			for _, object := range list.Items {
				isOurs := cmp.Or(object.GetNamespace(), object.GetName()) == namespace || kind == "ResourceTracker"
				if object.SetResourceVersion(""); kind == "Deployment" || kind == "ReplicaSet" {
					delete(object.Object, "status")
				}
				if isOurs && object.GetName() != "kube-root-ca.crt" {
					objects = append(objects, object)
				}
			}
		}
	}
	slices.SortFunc(objects, func(a, b unstructured.Unstructured) int { return cmp.Compare(titleOf(a), titleOf(b)) })
	return objects
}

func titleOf(object unstructured.Unstructured) string {
	return object.GetKind() + " " + object.GetName()
}

// writeSample plays the story, and keeps what that leaves. It never replaces a sample.
func writeSample(t *testing.T, name string) {
	w := newWorld(t, "")
	w.must(w.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}))
	w.startController()
	w.apply(1)
	w.awaitApp("shop", "v1", v1beta1.PhaseRunning)
	w.awaitApp("canary", "v1", v1beta1.PhaseRunning)
	w.awaitSchema("component-schema-note-v1")
	w.apply(2)
	w.awaitRest()
	w.awaitSchema("component-schema-note-v2")
	w.awaitSchema("workflowstep-schema-ticket")
	var text bytes.Buffer
	for _, object := range w.stored() {
		document, err := yaml.Marshal(object.Object)
		w.must(err)
		text.WriteString(separator + string(document))
	}
	file, err := os.OpenFile(filepath.Join(samples, name+".yaml"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	w.must(err)
	_, err = text.WriteTo(file)
	w.must(errors.Join(err, file.Close()))
}

// awaitSchema waits for the last thing that is written of a definition.
func (w *world) awaitSchema(name string) {
	w.Helper()
	await(w, name, &corev1.ConfigMap{}, "there", func(*corev1.ConfigMap) bool { return true })
}

// thaw returns a state folder for a sandbox that holds a sample. It writes to etcd, as a restore
// from a backup does: the API server would give each object a new UID and generation.
func thaw(t *testing.T, sample string) (dir string, err error) {
	text, err := os.ReadFile(sample)
	if err != nil {
		return "", err
	}
	dir = t.TempDir()
	config := embed.NewConfig()
	config.Dir, config.UnsafeNoFsync, config.TickMs, config.ElectionMs = filepath.Join(dir, "etcd"), true, 20, 100
	config.ListenPeerUrls, config.ListenClientUrls, config.ZapLoggerBuilder = nil, nil, embed.NewZapLoggerBuilder(zap.NewNop())
	store, err := embed.StartEtcd(config)
	if err != nil {
		return "", err
	}
	defer store.Close()
	<-store.Server.ReadyNotify()
	for _, document := range bytes.Split(append([]byte("\n"), text...), []byte("\n"+separator))[1:] {
		var object unstructured.Unstructured
		value, err := yaml.YAMLToJSON(append(slices.Clip(document), '\n'))
		if err == nil {
			err = object.UnmarshalJSON(value)
		}
		if err == nil {
			_, err = store.Server.Put(t.Context(), &etcdserverpb.PutRequest{Key: []byte(etcdKey(object)), Value: value})
		}
		if err != nil {
			return "", err
		}
	}
	return dir, nil
}

func etcdKey(object unstructured.Unstructured) string {
	plural, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
	prefix := plural.Resource
	if plural.Group == v1beta1.GroupVersion.Group {
		prefix = plural.Group + "/" + prefix
	} else if prefix == "services" {
		prefix += "/specs"
	}
	return path.Join("/registry", prefix, object.GetNamespace(), object.GetName())
}
