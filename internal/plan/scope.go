package plan

import (
	"slices"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// Scope is the components that a deploy or release step applies, which are all if it names none,
// and the policies that place them.
type Scope struct {
	Components []string `json:"components"`
	Policies   []string `json:"policies"`
}

// ScopeOf reports false for any other step.
func ScopeOf(step v1alpha1.SubStep) (scope Scope, places bool) {
	if slices.Contains([]string{"canary", "blue-green", "canary-deploy"}, step.Type) {
		places = decodeProperties(step.Properties, &scope) == nil
	} else {
		scope.Policies, places = PoliciesOf(step)
	}
	return scope, places
}
