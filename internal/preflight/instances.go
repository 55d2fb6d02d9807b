package preflight

import (
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
)

// Instances lists where a release's built-in steps put its components, in order. It renders nothing.
func Instances(release *plan.Release) (instances []policy.Instance) {
	c := &check{release: release}
	c.place()
	for _, component := range c.Components {
		instances = append(instances, component.Instance)
	}
	return instances
}
