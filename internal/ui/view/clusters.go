package view

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

// Cluster is what an Application has in one cluster.
type Cluster struct {
	Name       string       `json:"name"`
	Components []*Component `json:"components"`
	// Objects holds those of no known component.
	Objects []Object `json:"objects,omitempty"`
}

// Component is a component in one namespace, with the controller's judgement of it.
type Component struct {
	v1beta1.ComponentStatus
	Type    string   `json:"type"`
	Objects []Object `json:"objects,omitempty"`
}

// Object names an object.
type Object struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// Clusters sorts an Application's components and objects by cluster.
func Clusters(app *v1beta1.Application, objects []v1beta1.ManagedResource) []*Cluster {
	byName := map[string]*Cluster{}
	cluster := func(name string) *Cluster {
		if name = cmp.Or(name, oam.LocalCluster); byName[name] == nil {
			byName[name] = &Cluster{Name: name, Components: []*Component{}}
		}
		return byName[name]
	}
	types := map[string]string{}
	for _, component := range app.Spec.Components {
		types[component.Name] = component.Type
	}
	byComponent := func(a, b v1beta1.ComponentStatus) int { return cmp.Compare(a.Name, b.Name) }
	for _, status := range slices.SortedStableFunc(slices.Values(app.Status.Services), byComponent) {
		in := cluster(status.Cluster)
		in.Components = append(in.Components, &Component{ComponentStatus: status, Type: types[status.Name]})
	}
	for _, applied := range objects {
		in, object := cluster(applied.Cluster), Object{applied.Kind, applied.Namespace, applied.Name}
		if component := in.component(applied.Component, applied.Namespace); component != nil {
			component.Objects = append(component.Objects, object)
		} else {
			in.Objects = append(in.Objects, object)
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *Cluster) int { return cmp.Compare(a.Name, b.Name) })
}

// component prefers the one in the given namespace, but a component may put objects elsewhere.
func (c *Cluster) component(name, namespace string) (found *Component) {
	for _, component := range c.Components {
		if component.Name == name && (found == nil || component.Namespace == namespace) {
			found = component
		}
	}
	return found
}
