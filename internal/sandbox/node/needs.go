package node

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
)

// needKind is a kind of object that a pod can wait for.
type needKind string

const (
	needConfigMap needKind = "ConfigMap"
	needSecret    needKind = "Secret"
	needClaim     needKind = "PersistentVolumeClaim"
)

// need is an object, and keys in it, without which a pod cannot start.
type need struct {
	kind needKind
	name string
	keys []string
}

// needs is a list of needs that leaves optional references out.
type needs []need

func (n *needs) add(kind needKind, name string, optional *bool, keys ...string) {
	if !ptr.Deref(optional, false) {
		*n = append(*n, need{kind: kind, name: name, keys: keys})
	}
}

func claimNeeds(pod *corev1.Pod) (n needs) {
	for _, volume := range pod.Spec.Volumes {
		if source := volume.PersistentVolumeClaim; source != nil {
			n.add(needClaim, source.ClaimName, nil)
		}
	}
	return n
}

func mountNeeds(pod *corev1.Pod) (n needs) {
	for _, volume := range pod.Spec.Volumes {
		if source := volume.ConfigMap; source != nil {
			n.add(needConfigMap, source.Name, source.Optional, itemKeys(source.Items)...)
		}
		if source := volume.Secret; source != nil {
			n.add(needSecret, source.SecretName, source.Optional, itemKeys(source.Items)...)
		}
		for _, projection := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
			if source := projection.ConfigMap; source != nil {
				n.add(needConfigMap, source.Name, source.Optional, itemKeys(source.Items)...)
			}
			if source := projection.Secret; source != nil {
				n.add(needSecret, source.Name, source.Optional, itemKeys(source.Items)...)
			}
		}
	}
	return n
}

func itemKeys(items []corev1.KeyToPath) []string {
	keys := make([]string, len(items))
	for i, item := range items {
		keys[i] = item.Key
	}
	return keys
}

func envNeeds(container *corev1.Container) (n needs) {
	for _, from := range container.EnvFrom {
		if ref := from.ConfigMapRef; ref != nil {
			n.add(needConfigMap, ref.Name, ref.Optional)
		}
		if ref := from.SecretRef; ref != nil {
			n.add(needSecret, ref.Name, ref.Optional)
		}
	}
	for _, env := range container.Env {
		from := ptr.Deref(env.ValueFrom, corev1.EnvVarSource{})
		if ref := from.ConfigMapKeyRef; ref != nil {
			n.add(needConfigMap, ref.Name, ref.Optional, ref.Key)
		}
		if ref := from.SecretKeyRef; ref != nil {
			n.add(needSecret, ref.Name, ref.Optional, ref.Key)
		}
	}
	return n
}

// neededBy returns a function that names the objects of a kind that a pod needs.
func neededBy(kind needKind) func(*corev1.Pod) []cache.ObjectName {
	return func(pod *corev1.Pod) (names []cache.ObjectName) {
		all := slices.Concat(claimNeeds(pod), mountNeeds(pod))
		for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			all = append(all, envNeeds(&container)...)
		}
		for _, n := range all {
			if n.kind == kind {
				names = append(names, cache.NewObjectName(pod.Namespace, n.name))
			}
		}
		return names
	}
}

// supplies looks needs up in the informers' caches.
type supplies struct {
	configMaps corelisters.ConfigMapLister
	secrets    corelisters.SecretLister
	claims     corelisters.PersistentVolumeClaimLister
}

// check reports the first unmet need, as a kubelet or scheduler words it.
func (s supplies) check(namespace string, all needs) error {
	for _, n := range all {
		hasKey, err := s.find(namespace, n)
		if err != nil {
			return err
		}
		for _, key := range n.keys {
			if !hasKey(key) {
				return fmt.Errorf("couldn't find key %s in %s %s/%s", key, n.kind, namespace, n.name)
			}
		}
	}
	return nil
}

func (s supplies) find(namespace string, n need) (hasKey func(string) bool, err error) {
	switch n.kind {
	case needConfigMap:
		configMap, err := s.configMaps.ConfigMaps(namespace).Get(n.name)
		return func(key string) bool { return has(configMap.Data, key) || has(configMap.BinaryData, key) }, err
	case needSecret:
		secret, err := s.secrets.Secrets(namespace).Get(n.name)
		return func(key string) bool { return has(secret.Data, key) }, err
	default:
		claim, err := s.claims.PersistentVolumeClaims(namespace).Get(n.name)
		switch {
		case err != nil:
		case claim.DeletionTimestamp != nil:
			err = fmt.Errorf("persistentvolumeclaim %q is being deleted", n.name)
		case claim.Status.Phase != corev1.ClaimBound:
			err = fmt.Errorf("persistentvolumeclaim %q is not bound", n.name)
		}
		return nil, err
	}
}

func has[V any](data map[string]V, key string) bool {
	_, ok := data[key]
	return ok
}
