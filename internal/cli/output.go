package cli

import (
	"bytes"
	"encoding/json"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/internal/cli/display"
)

// outputFlag is -o, which asks for data in place of text for people.
type outputFlag struct{ format choice }

func (o *outputFlag) add(cmd *cobra.Command) {
	o.format.add(cmd, "output", "o", "print in this format", "json", "yaml")
}

func (o *outputFlag) isSet() bool { return o.format.value != "" }

// messages returns where text for people goes, which is never among data.
func (o *outputFlag) messages(s streams) *display.Printer {
	if o.isSet() {
		return s.err
	}
	return s.out
}

// printData prints a value as JSON if that was asked for, and otherwise as YAML.
func printData[T any](o *outputFlag, p *display.Printer, value T) error {
	if o.format.value == "json" {
		text, err := json.MarshalIndent(value, "", "  ")
		if err == nil {
			p.Printf("%s\n", text)
		}
		return err
	}
	text, err := yaml.Marshal(value)
	p.Encoded(text)
	return err
}

// printDocuments prints a stream of YAML documents, or in JSON a List.
func printDocuments[T any](o *outputFlag, p *display.Printer, objects []T) error {
	if o.format.value == "json" {
		return printData(o, p, listOf(objects))
	}
	documents, err := mapConcurrently(objects, func(object T) ([]byte, error) { return yaml.Marshal(object) })
	p.Encoded(bytes.Join(documents, []byte("---\n")))
	return err
}

type list[T any] struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Items      []T    `json:"items"`
}

func listOf[T any](items []T) list[T] {
	return list[T]{APIVersion: "v1", Kind: "List", Items: append([]T{}, items...)}
}

// printObjects prints as `kubectl get` does, if -o is set: a List, unless one object was named.
func (o *outputFlag) printObjects(p *display.Printer, c client.Client, named bool, objects ...client.Object) error {
	if !o.isSet() {
		return nil
	}
	shown := make([]client.Object, len(objects))
	for i, object := range objects {
		kind, err := c.GroupVersionKindFor(object)
		if err != nil {
			return err
		}
		shown[i] = object.DeepCopyObject().(client.Object)
		shown[i].GetObjectKind().SetGroupVersionKind(kind)
		shown[i].SetManagedFields(nil)
	}
	if named && len(shown) == 1 {
		return printData(o, p, shown[0])
	}
	return printData(o, p, listOf(shown))
}
