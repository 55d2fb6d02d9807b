package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"strings"
	"text/template"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kyaml "k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/charts"
)

// Values are settings of the chart, as in its values.yaml.
type Values = map[string]any

// chartFiles is a template's `.Files`.
type chartFiles struct{}

// Get returns the text of one of the chart's files.
func (chartFiles) Get(name string) (string, error) {
	text, err := charts.Files.ReadFile(path.Join("lateen", name))
	return string(text), err
}

// Manifests renders the chart's controller, with its access and webhooks, as Helm would.
func Manifests(given Values) (objects []*unstructured.Unstructured, err error) {
	values, err := withDefaults(given)
	if err != nil {
		return nil, err
	}
	templates := template.New("").Option("missingkey=zero") // as in Helm, since a null removes a value
	if _, err := templates.Funcs(helmFunctions(templates)).ParseFS(charts.Files, "lateen/templates/*"); err != nil {
		return nil, err
	}
	files, err := fs.Glob(charts.Files, "lateen/templates/*.yaml")
	if err != nil {
		return nil, err
	}
	scope := map[string]any{"Values": values, "Files": chartFiles{}, "Release": map[string]string{"Namespace": oam.SystemNamespace, "Service": managedBy}}
	var text bytes.Buffer
	for _, file := range files {
		text.WriteString("\n---\n")
		if err := templates.ExecuteTemplate(&text, path.Base(file), scope); err != nil {
			if refusal, ok := errors.AsType[valuesError](err); ok {
				return nil, refusal
			}
			return nil, err
		}
	}
	return Decode(&text)
}

// Decode reads YAML documents, and passes over the empty ones.
func Decode(text io.Reader) (objects []*unstructured.Unstructured, err error) {
	for documents := kyaml.NewYAMLToJSONDecoder(text); ; {
		var object *unstructured.Unstructured
		if err := documents.Decode(&object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		} else if object != nil {
			objects = append(objects, object)
		}
	}
}

// valuesError is a template's objection to its values.
type valuesError string

func (e valuesError) Error() string { return "values: " + string(e) }

// helmFunctions are the few of Helm's that the templates keep to.
func helmFunctions(templates *template.Template) template.FuncMap {
	return template.FuncMap{
		"include": func(name string, scope any) (string, error) {
			var text strings.Builder
			err := templates.ExecuteTemplate(&text, name, scope)
			return text.String(), err
		},
		"nindent": func(width int, text string) string {
			return strings.ReplaceAll("\n"+text, "\n", "\n"+strings.Repeat(" ", width))
		},
		"toJson": func(value any) (string, error) {
			text, err := json.Marshal(value)
			return string(text), err
		},
		"int":  func(number float64) int { return int(number) },
		"fail": func(message string) (string, error) { return "", valuesError(message) },
	}
}

func withDefaults(given Values) (Values, error) {
	var defaults, plain Values
	var schema spec.Schema
	defaultsText, defaultsErr := chartFiles{}.Get("values.yaml")
	schemaText, schemaErr := chartFiles{}.Get("values.schema.json")
	givenText, givenErr := json.Marshal(given)
	if err := errors.Join(defaultsErr, schemaErr, givenErr,
		yaml.Unmarshal([]byte(defaultsText), &defaults), json.Unmarshal([]byte(schemaText), &schema), json.Unmarshal(givenText, &plain)); err != nil {
		return nil, err
	}
	values := overlay(defaults, plain)
	if result := validate.NewSchemaValidator(&schema, nil, "", strfmt.Default).Validate(values); !result.IsValid() {
		return nil, fmt.Errorf("values: %w", errors.Join(result.Errors...))
	}
	return values, nil
}

// overlay merges maps at any depth. A null removes its key.
func overlay(below, above Values) Values {
	merged := maps.Clone(below)
	for key, value := range above {
		inner, isMap := value.(Values)
		if under, bothMaps := merged[key].(Values); isMap && bothMaps {
			value = overlay(under, inner)
		}
		if merged[key] = value; value == nil {
			delete(merged, key)
		}
	}
	return merged
}
