package render

import (
	"context"
	"errors"
	"fmt"

	"cuelang.org/go/cue"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// processingCall is a trait's `processing.http` as a call of vela/http, so that it is bounded and
// guarded like every other request.
const processingCall = `
import "vela/http"

call: http.#Do & {$params: {
	method: parameter.method
	url:    parameter.url
	request: timeout: "3s"
	if parameter.request.body != _|_ {request: body: parameter.request.body}
	if parameter.request.trailer != _|_ {request: trailer: parameter.request.trailer}
	if parameter.request.header != _|_ {request: header: parameter.request.header}
	if parameter.request.header == _|_ {request: header: "Content-Type": "application/json"}
	if parameter.tls_config != _|_ {tls_config: parameter.tls_config}
}}
status: call.$returns.statusCode
body:   call.$returns.body
`

// process makes the request, and fills `processing.output` with the JSON object of the reply.
func (r *Renderer) process(ctx context.Context, trait, request cue.Value) (cue.Value, error) {
	reply, err := r.fetch(ctx, request)
	if err != nil {
		return trait, fmt.Errorf("processing.http: %w", err)
	}
	return cuevalue.Fill(trait, cue.MakePath(cue.Str("processing"), cue.Str("output")), reply), nil
}

func (r *Renderer) fetch(ctx context.Context, request cue.Value) (map[string]any, error) {
	tree, err := cuevalue.Tree(request)
	if err != nil {
		return nil, err
	}
	parameter, ok := tree.(map[string]any)
	if !ok || parameter["method"] == nil || parameter["url"] == nil {
		return nil, errors.New("expected an object with a method and a url")
	}
	template, err := r.compiler.Compile(processingCall)
	if err != nil {
		return nil, err
	}
	value := template.Fill(parameter, nil)
	if err := value.Validate(); err != nil {
		return nil, cuevalue.Explain(err)
	}
	if value, err = r.call(ctx, template, value); err != nil {
		return nil, err
	}
	body, err := field(value, "body").String()
	if err != nil {
		return nil, cuevalue.Explain(err)
	}
	var reply map[string]any
	if err := kjson.Unmarshal([]byte(body), &reply); err != nil {
		return nil, fmt.Errorf("the reply, with status %v, is not a JSON object: %w", field(value, "status"), err)
	}
	return reply, nil
}
