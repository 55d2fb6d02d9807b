package view

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
)

// credential matches the names of fields and environment variables that hold one.
var credential = regexp.MustCompile(`(?i)(password|passwd|token|secret|authorization|(api|access|private|secret)[-_]?key)$`)

// passwordInURL matches the end of a scheme, a user, and the password.
var passwordInURL = regexp.MustCompile(`(://[^\s:/@]*:)([^\s/@]+)@`)

// Masker hides the secrets that are written out in a spec or an output. Each gives way to a tag
// that is the same for the same value, so that a diff shows a change. Its key is random, so that
// a tag confirms no guess.
type Masker struct{ key []byte }

// NewMasker returns a Masker with tags of its own.
func NewMasker() Masker { return Masker{[]byte(rand.Text())} }

// Object returns a masked copy.
func (m Masker) Object(object client.Object) (client.Object, error) {
	tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object.DeepCopyObject())
	m.tree(tree)
	return &unstructured.Unstructured{Object: tree}, err
}

// tree masks a JSON tree in place, and returns it.
func (m Masker) tree(tree any) any {
	switch tree := tree.(type) {
	case string:
		return passwordInURL.ReplaceAllStringFunc(tree, func(found string) string {
			parts := passwordInURL.FindStringSubmatch(found)
			return fmt.Sprintf("%s%s@", parts[1], m.hidden(parts[2]))
		})
	case []any:
		for i, item := range tree {
			tree[i] = m.tree(item)
		}
	case map[string]any:
		for name, field := range tree {
			tree[name] = m.tree(field)
		}
		m.fields(tree)
	}
	return tree
}

func (m Masker) fields(object map[string]any) {
	if kind, _ := object["kind"].(string); strings.EqualFold(kind, "Secret") {
		m.hideIn(object, "data", "stringData")
	}
	if object["type"] == "export2secret" {
		m.hideIn(object["properties"], "data")
	}
	m.hideIn(object["secret"], "data", "stringData") // the storage trait's
	m.hideIn(object["annotations"], corev1.LastAppliedConfigAnnotation, oam.AnnotationLastApplied)
	if name, _ := object["name"].(string); credential.MatchString(name) {
		m.hideIn(object, "value")
	}
	for name, field := range object {
		// A field that is called just `secret` names one.
		if name == "secret" || !credential.MatchString(name) {
			continue
		}
		switch field.(type) {
		case string, int64, float64:
			m.hideIn(object, name)
		default:
			m.hideIn(field, "value")
		}
	}
}

// hideIn hides fields of an object, or of each object in a list.
func (m Masker) hideIn(holder any, names ...string) {
	switch holder := holder.(type) {
	case []any:
		for _, item := range holder {
			m.hideIn(item, names...)
		}
	case map[string]any:
		for _, name := range names {
			if value := holder[name]; value != nil {
				holder[name] = m.hidden(value)
			}
		}
	}
}

// hidden keeps the keys of an object.
func (m Masker) hidden(value any) any {
	if object, ok := value.(map[string]any); ok {
		for name, field := range object {
			object[name] = m.hidden(field)
		}
		return object
	}
	mac := hmac.New(sha256.New, m.key)
	mac.Write(fmt.Append(nil, value))
	return fmt.Sprintf("[redacted %x]", mac.Sum(nil)[:3])
}
