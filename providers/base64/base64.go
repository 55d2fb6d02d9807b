// Package base64 is `vela/base64`: it encodes and decodes strings.
package base64

import (
	"context"
	_ "embed" // for the schema
	"encoding/base64"

	"github.com/lateen-dev/lateen/providers"
)

//go:embed schema.cue
var source string

var schema = providers.NewSchema(source)

// New returns the provider.
func New() providers.Provider {
	return providers.Provider{Name: "base64", Path: "vela/base64", Schema: schema, Functions: map[string]providers.Function{
		"encode": providers.Func(encode),
		"decode": providers.Func(decode),
	}}
}

func encode(_ context.Context, _ providers.Call, text string) (string, error) {
	return base64.StdEncoding.EncodeToString([]byte(text)), nil
}

func decode(_ context.Context, _ providers.Call, text string) (string, error) {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return "", &providers.ArgumentError{Err: err}
	}
	return string(decoded), nil
}
