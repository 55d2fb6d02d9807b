package view

import (
	"encoding/json"
	"strings"

	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/treepath"
)

// maxShown bounds the bytes of one value.
const maxShown = 16 << 10

// Variable is an input or an output.
type Variable struct {
	Name string `json:"name"`
	// Via is an input's parameterKey, or an output's expression.
	Via string `json:"via,omitempty"`
	// Value is YAML. There is none before it is written, nor if it is kept in the run's Secret.
	Value string `json:"value,omitempty"`
}

// variables are those of a run that are no secret.
type variables struct{ tree any }

func newVariables(notes map[string]string, masker Masker) variables {
	var tree any
	_ = kjson.Unmarshal([]byte(notes["vars"]), &tree) // there may be none, and KubeVela's are CUE
	return variables{masker.tree(tree)}
}

func (v variables) of(step v1alpha1.SubStep) (inputs, outputs []Variable) {
	for _, input := range step.Inputs {
		inputs = append(inputs, Variable{input.From, input.ParameterKey, v.show(input.From)})
	}
	for _, output := range step.Outputs {
		outputs = append(outputs, Variable{output.Name, output.ValueFrom, v.show(output.Name)})
	}
	return inputs, outputs
}

func (v variables) show(name string) string {
	if path, err := treepath.Parse(name); err == nil {
		if value, found := path.Get(v.tree); found {
			return shown(value)
		}
	}
	return ""
}

// Properties returns those of each step that has any, as YAML.
func Properties(outline engine.Outline, masker Masker) map[string]string {
	all := map[string]string{}
	for _, step := range outline {
		var properties map[string]any
		if step.Properties != nil && kjson.Unmarshal(step.Properties.Raw, &properties) == nil && len(properties) > 0 {
			masker.tree(map[string]any{"type": step.Type, "properties": properties})
			all[step.Name] = shown(properties)
		}
	}
	return all
}

func shown(value any) string {
	asJSON, _ := json.Marshal(value) // it was decoded from JSON
	text, err := yaml.JSONToYAML(asJSON)
	if err != nil { // YAML refuses some control characters
		text = asJSON
	}
	if len(text) > maxShown {
		return strings.ToValidUTF8(string(text[:maxShown]), "") + "…"
	}
	return strings.TrimSuffix(string(text), "\n")
}
