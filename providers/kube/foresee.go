package kube

import (
	"cmp"

	"cuelang.org/go/cue"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/providers"
)

// foreseeing returns a function whose `value`, an object or a list of them, is applied.
func foreseeing(function providers.Function) providers.Function {
	function.Foresee = func(call providers.Call) (objects []corev1.ObjectReference) {
		if cluster, known := textAt(call.Args, "cluster"); !known || cluster != "" && cluster != oam.LocalCluster {
			return nil
		}
		value := call.Args.LookupPath(cue.MakePath(cue.Str("value")))
		if value.Kind() != cue.ListKind {
			return appendIfNamed(nil, value)
		}
		for items, _ := value.List(); items.Next(); {
			objects = appendIfNamed(objects, items.Value())
		}
		return objects
	}
	return function
}

func appendIfNamed(objects []corev1.ObjectReference, object cue.Value) []corev1.ObjectReference {
	apiVersion, _ := textAt(object, "apiVersion")
	kind, _ := textAt(object, "kind")
	name, _ := textAt(object, "metadata", "name")
	namespace, known := textAt(object, "metadata", "namespace")
	if apiVersion == "" || kind == "" || name == "" || !known {
		return objects
	}
	return append(objects, corev1.ObjectReference{APIVersion: apiVersion, Kind: kind, Namespace: cmp.Or(namespace, metav1.NamespaceDefault), Name: name})
}

// textAt knows an absent field to be empty.
func textAt(value cue.Value, path ...string) (text string, known bool) {
	for _, name := range path {
		value, _ = value.Default()
		if value = value.LookupPath(cue.MakePath(cue.Str(name))); !value.Exists() {
			return "", true
		}
	}
	text, err := value.String()
	return text, err == nil
}
