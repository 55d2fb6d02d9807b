package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

// Lifetime says when an object that is no longer wanted is deleted.
type Lifetime string

// The strategies of a garbage-collect rule.
const (
	OnAppUpdate Lifetime = "onAppUpdate"
	OnAppDelete Lifetime = "onAppDelete"
	Never       Lifetime = "never"
)

// Stage is when an object is written.
type Stage string

// The values of an apply-once rule's `affect`.
const (
	OnUpdate    Stage = "onUpdate"
	OnStateKeep Stage = "onStateKeep"
	always      Stage = "always"
)

type applyOnce struct {
	Path   []string `json:"path"`
	Affect Stage    `json:"affect"`
}

// Update is how an object is changed.
type Update struct {
	// Op is "patch" or "replace".
	Op string `json:"op"`
	// RecreateFields lists the paths whose change deletes and creates the object.
	RecreateFields []string `json:"recreateFields"`
}

// Replace is the Op that overwrites the whole object.
const Replace = "replace"

// Collection is an Application's garbage-collect policy.
type Collection struct {
	// KeepLegacyResource leaves the objects of earlier versions until the Application is deleted.
	KeepLegacyResource bool `json:"keepLegacyResource"`
	// ContinueOnFailure collects after a failed run too.
	ContinueOnFailure bool `json:"continueOnFailure"`
	// Order is "dependency" to delete dependants first.
	Order                    string          `json:"order"`
	ApplicationRevisionLimit *int            `json:"applicationRevisionLimit"`
	Rules                    rules[Lifetime] `json:"rules"`
}

// OrderByDependency is the only Order.
const OrderByDependency = "dependency"

// Resources holds an Application's rules for its objects. Policies of one type are merged, and
// the first rule that matches an object wins. The zero value has no rules.
type Resources struct {
	Collection Collection
	Warnings   []string

	applyOnceEnabled           bool
	applyOnce                  rules[applyOnce]
	shared, takeOver, readOnly rules[struct{}]
	updates                    rules[Update]
}

// ResourcesOf reads the resource policies of an Application. With an error, it still returns the
// policies that are sound, since deletion must honour them.
func ResourcesOf(app *v1beta1.Application) (Resources, error) {
	var r Resources
	var first error
	for _, policy := range Named(app.Spec.Policies) {
		first = cmp.Or(first, r.add(policy))
	}
	isApplyOnce := func(p v1beta1.AppPolicy) bool { return p.Type == TypeApplyOnce }
	if app.Labels[oam.LabelAddonName] != "" && !slices.ContainsFunc(app.Spec.Policies, isApplyOnce) {
		r.applyOnceEnabled = true
	}
	return r, first
}

func (r *Resources) add(policy v1beta1.AppPolicy) error {
	switch policy.Type {
	case TypeGarbageCollect:
		return r.addCollection(policy)
	case TypeApplyOnce:
		once, warnings, err := decode[struct {
			Enable bool             `json:"enable"`
			Rules  rules[applyOnce] `json:"rules"`
		}](policy)
		r.Warnings = append(r.Warnings, warnings...)
		r.applyOnceEnabled, r.applyOnce = r.applyOnceEnabled || once.Enable, append(r.applyOnce, once.Rules...)
		for i, rule := range once.Rules {
			err = cmp.Or(err, oneOf(policy, i, "strategy.affect", rule.Strategy.Affect, OnUpdate, OnStateKeep, always))
		}
		return err
	case TypeSharedResource:
		return addRules(r, &r.shared, policy)
	case TypeTakeOver:
		return addRules(r, &r.takeOver, policy)
	case TypeReadOnly:
		return addRules(r, &r.readOnly, policy)
	case TypeResourceUpdate:
		known := len(r.updates)
		err := addRules(r, &r.updates, policy)
		for i, rule := range r.updates[known:] {
			err = cmp.Or(err, oneOf(policy, i, "strategy.op", rule.Strategy.Op, "patch", Replace))
		}
		return err
	}
	return nil
}

func (r *Resources) addCollection(policy v1beta1.AppPolicy) error {
	added, warnings, err := decode[Collection](policy)
	r.Warnings = append(r.Warnings, warnings...)
	unreadable := err
	if added.Order != "" && added.Order != OrderByDependency {
		r.Warnings = append(r.Warnings, fmt.Sprintf("policy %q: order: %q has no effect; the only order is %q", policy.Name, added.Order, OrderByDependency))
	}
	if limit := added.ApplicationRevisionLimit; limit != nil && *limit < 0 {
		added.ApplicationRevisionLimit = nil
		err = cmp.Or(err, fmt.Errorf("policy %q: applicationRevisionLimit: expected 0 or more, got %d", policy.Name, *limit))
	}
	merged := &r.Collection
	merged.KeepLegacyResource = merged.KeepLegacyResource || added.KeepLegacyResource
	merged.ContinueOnFailure = merged.ContinueOnFailure || added.ContinueOnFailure
	merged.Order = cmp.Or(merged.Order, added.Order)
	merged.ApplicationRevisionLimit = cmp.Or(merged.ApplicationRevisionLimit, added.ApplicationRevisionLimit)
	for i, rule := range added.Rules {
		wrong := cmp.Or(unreadable,
			oneOf(policy, i, "strategy", rule.Strategy, OnAppUpdate, OnAppDelete, Never),
			oneOf(policy, i, "propagation", rule.Propagation, "cascading", "orphan"))
		if wrong != nil { // whatever was meant, keeping the objects loses nothing
			rule.Strategy, err = Never, cmp.Or(err, wrong)
		}
		merged.Rules = append(merged.Rules, rule)
	}
	return err
}

func addRules[S any](r *Resources, list *rules[S], policy v1beta1.AppPolicy) error {
	added, warnings, err := decode[struct {
		Rules rules[S] `json:"rules"`
	}](policy)
	*list, r.Warnings = append(*list, added.Rules...), append(r.Warnings, warnings...)
	return err
}

func oneOf[T ~string](policy v1beta1.AppPolicy, rule int, field string, given T, allowed ...T) error {
	if given == "" || slices.Contains(allowed, given) {
		return nil
	}
	return fmt.Errorf("policy %q: rules[%d].%s: expected one of %q, got %q", policy.Name, rule, field, allowed, given)
}

// Retention is what garbage-collect says of an object.
type Retention struct {
	// Selected is false if no rule matches.
	Selected bool
	Lifetime Lifetime
	// Keep releases the object when it would be deleted.
	Keep bool
}

// Retention returns the garbage-collect rule for an object.
func (r *Resources) Retention(object Subject) Retention {
	rule := r.Collection.Rules.find(object)
	if rule == nil {
		return Retention{Lifetime: OnAppUpdate}
	}
	return Retention{Selected: true, Lifetime: cmp.Or(rule.Strategy, OnAppUpdate), Keep: rule.Strategy == Never || rule.Propagation == "orphan"}
}

// KeepsState is false if apply-once turns off the repair of drift for all objects.
func (r *Resources) KeepsState() bool { return !r.applyOnceEnabled || len(r.applyOnce) > 0 }

// LivePaths returns the field paths at which an object keeps its live value; "*" is all of it.
func (r *Resources) LivePaths(object Subject, stage Stage) []string {
	rule := r.applyOnce.find(object)
	if rule == nil || !r.applyOnceEnabled {
		return nil
	}
	if affect := cmp.Or(rule.Strategy.Affect, always); affect != always && affect != stage {
		return nil
	}
	return rule.Strategy.Path
}

// Shared reports whether other Applications may hold the object too.
func (r *Resources) Shared(object Subject) bool { return r.shared.find(object) != nil }

// TakesOver reports whether the object is adopted if it exists and has no owner.
func (r *Resources) TakesOver(object Subject) bool { return r.takeOver.find(object) != nil }

// ReadOnly reports whether the object must exist, and is never written.
func (r *Resources) ReadOnly(object Subject) bool { return r.readOnly.find(object) != nil }

// Update returns how the object is changed.
func (r *Resources) Update(object Subject) Update {
	if rule := r.updates.find(object); rule != nil {
		return rule.Strategy
	}
	return Update{}
}
