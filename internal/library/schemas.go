package library

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/clusters"
)

const (
	schemaKey       = "openapi-v3-json-schema"
	labelContent    = "definition.oam.dev"
	contentSchema   = "schema"
	labelSchemaName = "definition.oam.dev/name"
	// annotationSpecHash identifies the spec from which Lateen made a schema.
	annotationSpecHash  = "lateen.dev/spec-hash"
	annotationAppliesTo = "definition.oam.dev/appliedWorkloads"
)

// schemas writes the ConfigMaps that describe parameters. They are listed once and not watched:
// the mirror of ConfigMaps is that of the Applications.
type schemas struct {
	library *Library
	// written has the spec hash of each schema by the UID of its owner; "" for one of KubeVela's.
	// It is nil until they are listed.
	written map[types.UID]string
}

func schemaName(e *entry) string {
	return strings.ToLower(string(e.definition.Type)) + "-schema-" + e.definition.Name
}

func isSourceFault(err error) bool {
	_, is := errors.AsType[*definitions.SourceError](err)
	return is
}

// publish writes the schemas of a definition and its revisions that are missing or out of date.
func (s *schemas) publish(ctx context.Context, h *history, current *entry) error {
	if err := s.list(ctx); err != nil {
		return err
	}
	for _, r := range h.revisions {
		if _, exists := s.written[r.object.UID]; !exists && r.definition.Source != "" {
			if err := s.write(ctx, r); err != nil && !isSourceFault(err) {
				return err
			}
		}
	}
	hash, exists := s.written[h.object.UID]
	// KubeVela's schema holds for as long as KubeVela's revision does.
	adopted := exists && hash == "" && current.hash != h.definition.Hash && current.definition.Hash == h.definition.Hash
	if adopted || hash == h.definition.Hash {
		return nil
	}
	return s.write(ctx, h.entry)
}

func (s *schemas) list(ctx context.Context) error {
	if s.written != nil {
		return nil
	}
	query := clusters.Query{Kind: configMapKind, Labels: labelContent + "=" + contentSchema, MetadataOnly: true}
	objects, err := s.library.options.Client.List(ctx, query)
	if err != nil {
		return fmt.Errorf("list the schemas: %w", err)
	}
	s.written = map[types.UID]string{}
	for _, object := range objects {
		for _, owner := range object.OwnerReferences {
			s.written[owner.UID] = object.Annotations[annotationSpecHash]
		}
	}
	return nil
}

func (s *schemas) write(ctx context.Context, owner *entry) error {
	body, err := s.configMapOf(owner)
	if err != nil {
		return err
	}
	ref := clusters.Ref{Kind: configMapKind, Namespace: body.Namespace, Name: body.Name}
	if _, err = s.library.options.Client.Create(ctx, ref, body); apierrors.IsAlreadyExists(err) {
		err = s.replace(ctx, ref, body)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", ref, err)
	}
	s.written[owner.object.UID] = owner.definition.Hash
	return nil
}

// replace spares a ConfigMap that merely has the name, as that of a definition "web-v1" has the
// name that the first revision of "web" wants.
func (s *schemas) replace(ctx context.Context, ref clusters.Ref, body *corev1.ConfigMap) error {
	live, err := s.library.options.Client.Get(ctx, ref)
	if err != nil {
		return err
	}
	ofAnotherKind := func(owner metav1.OwnerReference) bool { return owner.Kind != body.OwnerReferences[0].Kind }
	if live.Labels[labelContent] != contentSchema || slices.ContainsFunc(live.OwnerReferences, ofAnotherKind) {
		return errors.New("it exists and holds something else")
	}
	body.ResourceVersion = live.ResourceVersion
	_, err = s.library.options.Client.Update(ctx, ref, body)
	return err
}

func (s *schemas) configMapOf(owner *entry) (*corev1.ConfigMap, error) {
	def := owner.definition
	template, err := s.library.options.Compiler.Uncached().CompileDefinition(def)
	if err != nil {
		return nil, err
	}
	watched, err := template.Watch(fmt.Sprintf("the defaults of definition %q", def.Object.GetName()), func() any { return nil })
	if err != nil {
		return nil, def.Fault(0, err.Error())
	}
	defer watched.End()
	text, err := json.Marshal(template.OpenAPI())
	if err != nil {
		return nil, err
	}
	body := &corev1.ConfigMap{
		ObjectMeta: dependentOf(owner.object, schemaName(owner), labelSchemaName),
		Data:       map[string]string{schemaKey: string(text)},
	}
	body.SetGroupVersionKind(configMapKind)
	body.Labels[labelContent] = contentSchema
	body.Annotations = map[string]string{annotationSpecHash: def.Hash}
	if trait := def.Trait(); trait != nil && len(trait.AppliesToWorkloads) > 0 {
		body.Annotations[annotationAppliesTo] = strings.Join(trait.AppliesToWorkloads, ",")
	}
	return body, nil
}

// forgetDeleted drops the schemas whose owners are gone: Kubernetes collects those.
func (s *schemas) forgetDeleted() {
	s.library.mu.RLock()
	defer s.library.mu.RUnlock()
	live := make(map[types.UID]bool, len(s.library.entries))
	for _, e := range s.library.entries {
		live[e.object.UID] = true
	}
	maps.DeleteFunc(s.written, func(owner types.UID, _ string) bool { return !live[owner] })
}
