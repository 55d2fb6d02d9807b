package rollout

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
)

// maxCanaryName leaves the names of a canary's pods whole, with their two hashes.
const maxCanaryName = 46

// survey works out a release from what is rendered and what is live, or why there can be none. It writes nothing.
type survey struct {
	Request
	Opening
	record *Record
	cargo  *cargo

	objects []*unstructured.Unstructured
	// rendered and live go by Ref.Key.
	rendered map[string]*unstructured.Unstructured
	live     map[string]*clusters.Object
}

// newSurvey settles the id, which depends only on what is rendered.
func newSurvey(request Request) *survey {
	s := &survey{
		Request: request, rendered: map[string]*unstructured.Unstructured{}, live: map[string]*clusters.Object{},
		record: &Record{Format: Format, Claim: request.claim(request.Strategy), Strategy: request.Strategy.public(), Phase: Preparing, Since: time.Now()},
		cargo:  &cargo{Analysis: request.Strategy.Analysis, Preview: request.Strategy.Preview},
	}
	for _, part := range request.Parts {
		s.objects, s.record.Components = append(s.objects, part.Objects...), append(s.record.Components, part.Component)
	}
	for _, object := range s.objects {
		s.rendered[clusters.RefOf(object).Key()] = object
	}
	essences := map[string]string{}
	for _, object := range s.objects {
		if isWorkload(object.GroupVersionKind()) {
			for _, used := range append(s.configOf(object), object) {
				essences[clusters.RefOf(used).String()] = essenceOf(used)
			}
		}
	}
	s.record.ID = hashOf(essences)
	return s
}

// configOf returns the rendered ConfigMaps and Secrets that a workload's pods use.
func (s *survey) configOf(workload *unstructured.Unstructured) (configs []*unstructured.Unstructured) {
	eachConfig(workload, func(used clusters.Ref, _ func(string)) {
		if config := s.rendered[used.Key()]; config != nil && !slices.Contains(configs, config) {
			configs = append(configs, config)
		}
	})
	return configs
}

func (s *survey) touches(record *Record) bool {
	return slices.ContainsFunc(record.held(), func(ref clusters.Ref) bool { return s.rendered[ref.Key()] != nil })
}

func (s *survey) replaces(record *Record) bool {
	return slices.ContainsFunc(record.Members, func(m *Member) bool { return s.rendered[m.ref().Key()] != nil })
}

func componentOf(object *unstructured.Unstructured) string {
	return object.GetLabels()[oam.LabelComponent]
}

func (s *survey) run(ctx context.Context) error {
	for _, part := range s.Parts {
		isNew := true
		for _, object := range part.Objects {
			manifest := apply.NewManifest(object)
			live, err := s.Ledger.Live(ctx, s.Ledger.Identify(manifest))
			if err != nil {
				return err
			}
			s.live[clusters.RefOf(object).Key()] = live
			if isNew = isNew && (live == nil || s.Ledger.IsAt(manifest, live)); live == nil && isSupport(object.GetKind()) {
				s.Needed = append(s.Needed, object)
			}
		}
		if isNew {
			s.New = append(s.New, part.Component)
		}
	}
	for _, object := range s.objects {
		if err := s.consider(ctx, object); err != nil {
			return err
		}
	}
	if len(s.record.Members) == 0 {
		return nil
	}
	if err := s.findTraffic(ctx); err != nil {
		return err
	}
	return cmp.Or(checkFit(s.Strategy, s.record.Members), s.checkKruise(ctx))
}

// isSupport is false for the kinds that would run, route or scale the new version ahead of its promotion.
func isSupport(kind string) bool {
	return !slices.Contains([]string{
		"Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Pod", "Service", "Ingress", "HTTPRoute", "GRPCRoute", "HorizontalPodAutoscaler",
	}, kind)
}

// standing returns what one of the Application's objects was last applied from, if its essence is about to change.
func (s *survey) standing(ctx context.Context, target *unstructured.Unstructured) (stable *unstructured.Unstructured, changes bool, err error) {
	live := s.live[clusters.RefOf(target).Key()]
	if live == nil || !s.Ledger.Owns(live) {
		return nil, false, nil
	}
	if stable, err = s.Ledger.Standing(ctx, live); err != nil || s.Ledger.IsAt(apply.NewManifest(target), live) {
		return stable, false, err
	}
	return stable, essenceOf(stable) != essenceOf(target), nil
}

// consider makes a member of a workload that has pods, if its template or its config changes.
func (s *survey) consider(ctx context.Context, target *unstructured.Unstructured) error {
	ref := clusters.RefOf(target)
	if !isWorkload(ref.Kind) && ref.Kind.Kind != "DaemonSet" {
		return nil
	}
	stable, newTemplate, err := s.standing(ctx, target)
	if stable == nil {
		return err
	}
	if ref.Kind.Kind == "DaemonSet" {
		if reflect.DeepEqual(at(stable.Object, "spec.template"), at(target.Object, "spec.template")) {
			return nil
		}
		return refuse("%s: only Deployments and StatefulSets can be released; leave component %q out of this step", ref, componentOf(target))
	}
	live, err := s.live[ref.Key()].Unstructured()
	if err != nil || at(live.Object, pathReplicas) == int64(0) {
		return err
	}
	newConfig, err := s.considerConfig(ctx, target)
	if err != nil || !newTemplate && !newConfig {
		return err
	}
	if why := s.unfit(live, target, newConfig); why != "" {
		return refuse("%s: %s", ref, why)
	}
	m := &Member{
		Object: objectOf(ref), Component: componentOf(target), StableRevision: live.GetLabels()[oam.LabelAppRevision], Essence: essenceOf(target), Router: ByReplicas,
	}
	if !m.isStatefulSet() {
		m.ID = hashOf(s.record.ID, ref.Name)
		m.Canary = suffixed(ref.Name, "-canary-"+m.ID, maxCanaryName)
	}
	if !newTemplate {
		annotations, _ := at(live.Object, "spec.template.metadata.annotations").(tree)
		m.OldChecksum, _ = annotations[AnnotationChecksum].(string)
		m.NewChecksum = hashOf(s.record.ID, live.GetGeneration())
	}
	s.record.Members, s.Members = append(s.record.Members, m), append(s.Members, m.Component)
	s.carry(stable, target)
	return nil
}

func (s *survey) carry(stable, target *unstructured.Unstructured) {
	s.cargo.Objects[stableSide] = append(s.cargo.Objects[stableSide], stable)
	s.cargo.Objects[targetSide] = append(s.cargo.Objects[targetSide], target)
}

func (s *survey) considerConfig(ctx context.Context, workload *unstructured.Unstructured) (changed bool, err error) {
	for _, target := range s.configOf(workload) {
		stable, changes, err := s.standing(ctx, target)
		if err != nil {
			return false, err
		}
		config := Config{Object: objectOf(clusters.RefOf(target)), Essence: essenceOf(target)}
		config.Copy = suffixed(config.Name, "-"+s.record.ID, validation.DNS1123SubdomainMaxLength)
		if changed = changed || changes; changes && !slices.Contains(s.record.Configs, config) {
			s.record.Configs = append(s.record.Configs, config)
			s.carry(stable, target)
		}
	}
	return changed, nil
}

func (s *survey) list(ctx context.Context, kind schema.GroupVersionKind, namespace string) (all []*unstructured.Unstructured, err error) {
	found, err := s.Ledger.Client.List(ctx, clusters.Query{Kind: kind, Namespace: namespace})
	for _, object := range found {
		decoded, err := object.Unstructured()
		if err != nil {
			return nil, err
		}
		all = append(all, decoded)
	}
	return all, err
}
