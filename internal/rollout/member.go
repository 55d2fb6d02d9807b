package rollout

import (
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/internal/clusters"
)

// This file is the part of a record that names objects.

// Object is the identity of an object.
type Object struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
}

func objectOf(ref clusters.Ref) Object {
	return Object{APIVersion: ref.Kind.GroupVersion().String(), Kind: ref.Kind.Kind, Namespace: ref.Namespace, Name: ref.Name}
}

func (o Object) ref() clusters.Ref {
	return clusters.Ref{Kind: schema.FromAPIVersionAndKind(o.APIVersion, o.Kind), Namespace: o.Namespace, Name: o.Name}
}

// beside returns the identity of another object in the same namespace.
func (o Object) beside(kind schema.GroupVersionKind, name string) clusters.Ref {
	return clusters.Ref{Kind: kind, Namespace: o.Namespace, Name: name}
}

// Member is a workload that a release replaces.
type Member struct {
	Object
	Component string `json:"component"`
	// StableRevision is the ApplicationRevision that the workload was at.
	StableRevision string `json:"stableRevision,omitempty"`
	// Essence is a hash of the new pod template.
	Essence string `json:"essence"`
	// ID is the value of LabelCanary, and Canary the name of the Deployment that has it. A StatefulSet has neither.
	ID       string    `json:"id,omitempty"`
	Canary   string    `json:"canary,omitempty"`
	Router   Router    `json:"router"`
	Services []Service `json:"services,omitempty"`
	// OldChecksum and NewChecksum are AnnotationChecksum before and after promotion.
	OldChecksum string `json:"oldChecksum,omitempty"`
	NewChecksum string `json:"newChecksum,omitempty"`

	// Hash is the pod-template-hash on which the workload is paused, and StablePods matches the
	// names of the pods that it had at first.
	Hash       string `json:"hash,omitempty"`
	StablePods string `json:"stablePods,omitempty"`
	// Replicas is the workload's own size, once the release has Resized it.
	Replicas int32 `json:"replicas,omitempty"`
	Resized  bool  `json:"resized,omitempty"`
	// Size is the number of canary pods in this stage, and Partition that of a StatefulSet's others.
	Size      int32 `json:"size,omitempty"`
	Partition int32 `json:"partition,omitempty"`
	// Weight and Headers are the most that a router may send to the canary.
	Weight  int               `json:"weight,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	// Rolled is set while the workload itself may have the new template.
	Rolled bool `json:"rolled,omitempty"`
	// Leaving is set once the workload is to take all traffic, and Gone once no canary pod is left.
	Leaving bool `json:"leaving,omitempty"`
	Gone    bool `json:"gone,omitempty"`
}

func (m *Member) isStatefulSet() bool { return m.Kind == statefulSetKind.Kind }

func (m *Member) diverts() bool { return m.Weight > 0 || len(m.Headers) > 0 }

// Router is what splits a workload's traffic.
type Router string

// The routers.
const (
	ByReplicas  Router = "replicas"
	ByHTTPRoute Router = "httpRoute"
	ByIngress   Router = "ingress"
	BySelector  Router = "selector"
)

// Service is a Service that selects a member's pods, and the one that selects only its canary pods.
type Service struct {
	Name   string `json:"name"`
	Canary string `json:"canary"`
}

// Config is a ConfigMap or Secret that a release changes, and the copy that its canaries use.
type Config struct {
	Object
	Essence string `json:"essence"`
	Copy    string `json:"copy"`
}

// Route is an HTTPRoute with its own rules, or an Ingress with the name of its canary.
type Route struct {
	Object
	Rules  json.RawMessage `json:"rules,omitempty"`
	Canary string          `json:"canary,omitempty"`
}

// held lists the objects that the release marks or replaces, and that nothing else may write meanwhile.
func (r *Record) held() (refs []clusters.Ref) {
	for _, m := range r.Members {
		refs = append(refs, m.ref())
		for _, service := range m.Services {
			refs = append(refs, m.beside(serviceKind, service.Name))
		}
	}
	for _, config := range r.Configs {
		refs = append(refs, config.ref())
	}
	for _, route := range r.Routes {
		refs = append(refs, route.ref())
	}
	return refs
}

func (r *Record) holds(ref clusters.Ref) bool {
	return slices.ContainsFunc(r.held(), func(held clusters.Ref) bool { return held.Key() == ref.Key() })
}

// scaffolding lists the objects that exist only for the release.
func (r *Record) scaffolding() (refs []clusters.Ref) {
	for _, route := range r.Routes {
		if route.Canary != "" {
			refs = append(refs, route.beside(ingressKind, route.Canary))
		}
	}
	for _, m := range r.Members {
		if m.Canary != "" {
			refs = append(refs, m.beside(deploymentKind, m.Canary))
		}
		for _, service := range m.Services {
			refs = append(refs, m.beside(serviceKind, service.Canary))
		}
	}
	for _, config := range r.Configs {
		refs = append(refs, config.beside(config.ref().Kind, config.Copy))
	}
	return refs
}
