package secrets

import (
	"encoding/base64"
	"strings"
)

// Of returns the values that a Kubernetes object holds, if it is a Secret.
func Of(object map[string]any) (texts []string, isSecret bool) {
	if kind, _ := object["kind"].(string); !strings.EqualFold(kind, "Secret") || object["apiVersion"] != "v1" {
		return nil, false
	}
	texts = Texts(object["stringData"])
	for _, encoded := range Texts(object["data"]) {
		texts = append(texts, encoded)
		if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			texts = append(texts, string(decoded))
		}
	}
	return texts, true
}

// Texts returns the secrets in a JSON tree that is secret as a whole: its strings, or of a Secret
// within it only the values.
func Texts(tree any) (texts []string) {
	switch tree := tree.(type) {
	case string:
		return []string{tree}
	case []any:
		for _, item := range tree {
			texts = append(texts, Texts(item)...)
		}
	case map[string]any:
		if values, isSecret := Of(tree); isSecret {
			return values
		}
		for _, field := range tree {
			texts = append(texts, Texts(field)...)
		}
	}
	return texts
}
