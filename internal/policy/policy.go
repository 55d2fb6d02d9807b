// Package policy interprets the built-in policies: the rules for an Application's objects, and
// those that place, override and replicate its components.
package policy

import (
	"fmt"
	"slices"

	kjson "sigs.k8s.io/json"

	"github.com/lateen-dev/lateen/api/v1beta1"
)

// The built-in types of policy.
const (
	TypeGarbageCollect = "garbage-collect"
	TypeApplyOnce      = "apply-once"
	TypeSharedResource = "shared-resource"
	TypeTakeOver       = "take-over"
	TypeReadOnly       = "read-only"
	TypeResourceUpdate = "resource-update"
	TypeTopology       = "topology"
	TypeOverride       = "override"
	TypeReplication    = "replication"
	TypeDebug          = "debug"
)

// IsBuiltin reports whether a type of policy is interpreted here, rather than rendered.
func IsBuiltin(policyType string) bool {
	return slices.Contains([]string{
		TypeGarbageCollect, TypeApplyOnce, TypeSharedResource, TypeTakeOver, TypeReadOnly,
		TypeResourceUpdate, TypeTopology, TypeOverride, TypeReplication, TypeDebug,
	}, policyType)
}

// Named returns a copy of policies in which blank names are <type>-auto-gen-<index>.
func Named(policies []v1beta1.AppPolicy) []v1beta1.AppPolicy {
	policies = slices.Clone(policies)
	for i := range policies {
		if policies[i].Name == "" {
			policies[i].Name = fmt.Sprintf("%s-auto-gen-%d", policies[i].Type, i)
		}
	}
	return policies
}

// decode reads a policy's properties. A misspelt selector would widen or void a rule about
// deletion, so unknown fields are reported, as warnings since KubeVela lets them pass.
func decode[T any](policy v1beta1.AppPolicy) (properties T, warnings []string, err error) {
	if policy.Properties == nil {
		return properties, nil, fmt.Errorf("policy %q: properties: required", policy.Name)
	}
	unknown, err := kjson.UnmarshalStrict(policy.Properties.Raw, &properties, kjson.DisallowUnknownFields)
	if err != nil {
		return properties, nil, fmt.Errorf("policy %q: properties: %w", policy.Name, err)
	}
	for _, problem := range unknown {
		warnings = append(warnings, fmt.Sprintf("policy %q: %v", policy.Name, problem))
	}
	return properties, warnings, nil
}
