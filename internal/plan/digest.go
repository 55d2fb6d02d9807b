package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"

	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
)

// Digests identify a plan. They are stored, so what goes into them must never change.
type Digests struct {
	// Spec covers what the user wrote: the spec, and the Workflow and Policies that it names.
	Spec string
	// Full also covers definitions and referred objects.
	Full string
	// Unrevised covers the traits that make no revision, which the others leave out. It is empty
	// if there are none.
	Unrevised string
}

// Digests hashes what has been resolved and loaded so far.
func (p *Plan) Digests() (Digests, error) {
	spec, unrevised := p.App.Spec, map[string][]v1beta1.Trait{}
	spec.Components = slices.Clone(spec.Components)
	for i, component := range spec.Components {
		spec.Components[i].Traits = nil
		for _, trait := range component.Traits {
			if skipsRevision(p.definitions[typeName{v1beta1.TraitType, trait.Type}]) {
				unrevised[component.Name] = append(unrevised[component.Name], trait)
			} else {
				spec.Components[i].Traits = append(spec.Components[i].Traits, trait)
			}
		}
	}
	written := map[string]any{"spec": spec}
	if workflow := p.externalWorkflow; workflow != nil {
		written["workflow"] = []any{workflow.Mode, workflow.Steps}
	}
	for _, external := range p.externalPolicies {
		written["policy "+external.Name] = []any{external.Type, external.Properties}
	}
	found := map[string]any{"objects": p.storedReferences()}
	for key, definition := range p.definitions {
		if !skipsRevision(definition) {
			found[fmt.Sprint(key.typ, " ", key.name)] = definition.Hash
		}
	}

	var digests Digests
	var errs [3]error
	digests.Spec, errs[0] = digest(written)
	digests.Full, errs[1] = digest([]any{digests.Spec, found})
	if len(unrevised) > 0 {
		digests.Unrevised, errs[2] = digest(unrevised)
	}
	return digests, cmp.Or(errs[:]...)
}

func skipsRevision(definition *definitions.Definition) bool {
	return definition != nil && definition.Trait() != nil && definition.Trait().SkipRevisionAffect
}

func digest(value any) (string, error) {
	text, err := canonical(value)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8]), err
}

// canonical sorts all keys, those inside raw properties too.
func canonical(value any) ([]byte, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	var tree any
	if err := kjson.Unmarshal(text, &tree); err != nil {
		return nil, err
	}
	return json.Marshal(tree)
}
