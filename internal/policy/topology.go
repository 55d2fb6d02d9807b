package policy

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

// SelectedCluster stands for whatever a clusterLabelSelector matches, where the clusters are not known.
const SelectedCluster = "selected-by-labels"

// Clusters holds the labels of the registered clusters by name. The local one has none, and is
// not among them. Nil means that they are not known, as they are not before a run.
type Clusters map[string]map[string]string

// Placement is somewhere that components go.
type Placement struct {
	Cluster string
	// Namespace is empty for the Application's own.
	Namespace string
}

type topology struct {
	Clusters             []string          `json:"clusters"`
	ClusterLabelSelector map[string]string `json:"clusterLabelSelector"`
	AllowEmpty           bool              `json:"allowEmpty"`
	Namespace            string            `json:"namespace"`
}

// Placements returns the union of the topology policies among policies, or else the local cluster.
// Whether a cluster that is given by name exists is for whoever dials it to say.
func (known Clusters) Placements(policies []v1beta1.AppPolicy) (placements []Placement, warnings []string, err error) {
	found := false
	for _, policy := range policies {
		if policy.Type != TypeTopology {
			continue
		}
		found = true
		where, more, err := decode[topology](policy)
		if err != nil {
			return nil, nil, err
		}
		warnings = append(warnings, more...)
		names := known.chosenBy(where)
		if len(names) == 0 && !where.AllowEmpty {
			return nil, nil, fmt.Errorf("policy %q: clusterLabelSelector: no cluster matches", policy.Name)
		}
		for _, name := range names {
			if placement := (Placement{name, where.Namespace}); !slices.Contains(placements, placement) {
				placements = append(placements, placement)
			}
		}
	}
	if !found {
		placements = []Placement{{Cluster: oam.LocalCluster}}
	}
	return placements, warnings, nil
}

func (known Clusters) chosenBy(where topology) []string {
	switch {
	case len(where.Clusters) > 0:
		return where.Clusters
	case where.ClusterLabelSelector == nil:
		return []string{oam.LocalCluster}
	case known == nil:
		return []string{SelectedCluster}
	}
	selector := labels.SelectorFromSet(where.ClusterLabelSelector)
	return slices.DeleteFunc(append([]string{oam.LocalCluster}, slices.Sorted(maps.Keys(known))...), func(name string) bool {
		return !selector.Matches(labels.Set(known[name]))
	})
}
