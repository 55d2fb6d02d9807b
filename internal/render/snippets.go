package render

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/format"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/cuevalue"
)

const (
	// longestDetailLabel is the longest label that `details` publishes.
	longestDetailLabel = 31
	unresolvedDetail   = "_|_"
	// maxText and maxDetails keep what one template says from filling the Application's status.
	maxText    = 4 << 10
	maxDetails = 100
)

// snippetScope is what the three status snippets of one definition see.
type snippetScope struct {
	compiler                        *definitions.Compiler
	properties, componentProperties *runtime.RawExtension
	context                         map[string]any
	// status is context.status, through which each snippet sees the results of the earlier ones.
	status map[string]any

	verdict verdict
	// faults are errors to show in any case. waits are about values that the objects do not have
	// yet, and are shown if there is no other message.
	faults, waits []string
}

func (s *snippetScope) run(snippets v1beta1.StatusSnippets) verdict {
	s.evaluate("details", snippets.Details, s.readDetails)
	s.verdict.healthy = snippets.HealthPolicy == ""
	s.evaluate("healthPolicy", snippets.HealthPolicy, s.readHealth)
	s.status["healthy"] = s.verdict.healthy
	s.evaluate("customStatus", snippets.CustomStatus, s.readMessage)

	parts := s.faults
	if s.verdict.message != "" {
		parts = append([]string{s.verdict.message}, parts...)
	} else if len(parts) == 0 && len(s.waits) > 0 {
		parts = s.waits[:1]
	}
	s.verdict.message = cuevalue.Cut(strings.Join(parts, "; "), maxText)
	return s.verdict
}

func (s *snippetScope) evaluate(name, source string, read func(cue.Value) error) {
	if source == "" {
		return
	}
	err := guarded(func() error {
		value, err := s.fill(source)
		if err != nil {
			return err
		}
		return cuevalue.Explain(read(value))
	})
	if errors.Is(err, cuevalue.ErrIncomplete) {
		s.waits = append(s.waits, fmt.Sprintf("%s: %v", name, err))
	} else if err != nil {
		s.faults = append(s.faults, fmt.Sprintf("%s: %v", name, err))
	}
}

func (s *snippetScope) fill(source string) (cue.Value, error) {
	template, err := s.compiler.Compile(source)
	if err != nil {
		return cue.Value{}, err
	}
	if template.UsesPackages() {
		return cue.Value{}, errors.New("a snippet can import only CUE's standard library")
	}
	var parameter map[string]any
	if template.ReadsParameter() {
		if parameter, err = decodeProperties(s.properties); err != nil {
			return cue.Value{}, err
		}
	}
	if template.ReadsContext("parameter") {
		if s.context["parameter"], err = decodeProperties(s.componentProperties); err != nil {
			return cue.Value{}, err
		}
	}
	return template.Fill(parameter, template.Needed(s.context)), nil
}

func (s *snippetScope) readHealth(value cue.Value) error {
	// An `if` that cannot be decided yet might still overrule a default.
	if err := value.Err(); err != nil {
		return err
	}
	isHealth := field(value, "isHealth")
	if !isHealth.Exists() {
		return errors.New("isHealth is not set")
	}
	var err error
	s.verdict.healthy, err = isHealth.Bool()
	return err
}

func (s *snippetScope) readMessage(value cue.Value) error {
	message := field(value, "message")
	if err := value.Validate(); err != nil || !message.Exists() {
		return err
	}
	var err error
	s.verdict.message, err = message.String()
	return err
}

func (s *snippetScope) readDetails(value cue.Value) error {
	if err := value.Validate(); err != nil {
		return err
	}
	fields, err := value.Fields()
	if err != nil {
		return err
	}
	published, visible := map[string]string{}, map[string]any{}
	for fields.Next() {
		label, detail := fields.Selector().Unquoted(), fields.Value()
		internal := strings.HasPrefix(label, "$")
		if label == "context" || label == "parameter" || len(label) > longestDetailLabel || !internal && isPrivate(detail) {
			continue
		}
		text := unresolvedDetail
		if tree, err := cuevalue.Tree(detail); err == nil {
			visible[label] = tree
			if text, err = detailText(tree, detail); err != nil {
				return err
			}
		}
		if !internal {
			published[label] = cuevalue.Cut(text, maxText)
		}
	}
	if len(published) > maxDetails {
		return fmt.Errorf("there are %d; the limit is %d", len(published), maxDetails)
	}
	s.status["details"] = visible
	if len(published) > 0 {
		s.verdict.details = published
	}
	return nil
}

func isPrivate(detail cue.Value) bool {
	return slices.ContainsFunc(detail.Attributes(cue.FieldAttr), func(a cue.Attribute) bool {
		return a.Name() == "local" || a.Name() == "private"
	})
}

func detailText(tree any, detail cue.Value) (string, error) {
	if text, ok := tree.(string); ok {
		return text, nil
	}
	text, err := format.Node(detail.Syntax(cue.Final()))
	return string(text), err
}
