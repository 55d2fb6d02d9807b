package reference

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/definitions"
)

// Required stands in place of the default of a parameter that must be given.
const Required = "required"

// Parameter is one row of a table of parameters.
type Parameter struct {
	// Path is such as ports[].port, or env.* for the values of a map.
	Path, Type string
	// Default is JSON, Required, or empty if the parameter may be left out.
	Default string
	Usage   string
}

// Parameters lists what a schema describes, each parent before its fields, required ones first.
func Parameters(schema *definitions.Property) []Parameter { return fieldsOf("", schema) }

func fieldsOf(prefix string, parent *definitions.Property) (rows []Parameter) {
	required := requiredOf(parent)
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(parent.Properties)), func(name string) bool { return slices.Contains(required, name) })
	for _, name := range slices.Concat(required, optional) {
		p := parent.Properties[name]
		if p.Internal {
			continue
		}
		row := Parameter{Path: prefix + name, Type: typeOf(p), Default: string(p.Default), Usage: p.Description}
		if slices.Contains(required, name) {
			row.Default = Required
		}
		rows = append(append(rows, row), below(row.Path, p)...)
	}
	if values := parent.AdditionalProperties; values != nil && prefix == "" {
		rows = append(rows, Parameter{Path: "*", Type: typeOf(values), Usage: values.Description})
	}
	return rows
}

func below(path string, p *definitions.Property) []Parameter {
	rows := fieldsOf(path+".", p)
	if p.Items != nil {
		rows = append(rows, below(path+"[]", p.Items)...)
	}
	if p.AdditionalProperties != nil {
		rows = append(rows, below(path+".*", p.AdditionalProperties)...)
	}
	return rows
}

// requiredOf leaves out the fields that CUE fills in by itself. An OpenAPI description, as
// KubeVela's tools expect it, calls every field without a `?` required.
func requiredOf(parent *definitions.Property) []string {
	return slices.DeleteFunc(slices.Clone(parent.Required), func(name string) bool {
		p := parent.Properties[name]
		return p.HasDefault || len(p.Enum) == 1 || p.Type == "array" || p.Type == "object" && !p.Choice && len(requiredOf(p)) == 0
	})
}

func typeOf(p *definitions.Property) string {
	switch {
	case len(p.Enum) > 0:
		choices := make([]string, len(p.Enum))
		for i, choice := range p.Enum {
			choices[i] = string(choice)
		}
		return strings.Join(choices, " | ")
	case p.Type == "array" && p.Items != nil:
		return "list of " + typeOf(p.Items)
	case p.Type == "object" && p.AdditionalProperties != nil && len(p.Properties) == 0:
		return "map of " + typeOf(p.AdditionalProperties)
	default:
		return cmp.Or(p.Type, "any")
	}
}

// Schema is a JSON Schema for the `properties` of a definition.
type Schema struct {
	Dialect string `json:"$schema"`
	*definitions.Property
}

// SchemaOf returns a schema for editors, which accepts all that the template does.
func SchemaOf(definition *definitions.Definition, template *definitions.Template) Schema {
	root := template.OpenAPI()
	relax(root)
	root.Title, root.Description = definition.Name, definition.Description()
	return Schema{Dialect: "https://json-schema.org/draft/2020-12/schema", Property: root}
}

func relax(p *definitions.Property) {
	if p == nil {
		return
	}
	p.Required = requiredOf(p)
	if p.Nullable {
		p.Type, p.Enum = "", nil
	}
	relax(p.Items)
	relax(p.AdditionalProperties)
	for _, child := range p.Properties {
		relax(child)
	}
}
