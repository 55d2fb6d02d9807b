// Package external makes providers of Package resources, whose calls a server answers.
package external

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"

	"go.opentelemetry.io/otel/propagation"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/internal/exchange"
	"github.com/lateen-dev/lateen/providers/standard"
)

// functionHeader tells a server which function is meant, as the path does.
const functionHeader = "CueX-External-Provider-Function"

// New returns the provider that a Package describes. It can serve any number of runs: append it
// to their sets, and give [standard.PackagesOf] it to the compiler. A Package may not take the
// name or the path of a built-in provider.
func New(resource *cuev1alpha1.Package, network providers.Network) (providers.Provider, error) {
	provider := providers.Provider{Name: resource.Name, Path: resource.Spec.Path, Schema: providers.NewSchemaOf(maps.Clone(resource.Spec.Templates))}
	if provider.Path == "" {
		return providers.Provider{}, fmt.Errorf("package %s has no path", provider.Name)
	}
	for _, builtin := range standard.ForSteps(standard.Deps{}) {
		if builtin.Name == provider.Name || builtin.Path == provider.Path {
			return providers.Provider{}, fmt.Errorf("package %s takes the name or the path of the built-in %s", provider.Name, builtin.Path)
		}
	}
	if resource.Spec.Provider != nil {
		function := functionOf(*resource.Spec.Provider, network)
		provider.Fallback = &function
	}
	return provider, nil
}

type server struct {
	endpoint *url.URL
	header   http.Header
	client   *http.Client
}

func functionOf(spec cuev1alpha1.Provider, network providers.Network) providers.Function {
	endpoint, err := exchange.Parse(spec.Endpoint)
	switch {
	case spec.Protocol != "http" && spec.Protocol != "https":
		return providers.Refuse(fmt.Errorf("the Package's protocol is %q; only http and https are supported", spec.Protocol))
	case err != nil:
		return providers.Refuse(fmt.Errorf("the Package's endpoint: %w", err))
	case network == nil:
		return providers.Refuse(providers.ErrNoNetwork)
	}
	s := server{endpoint: endpoint, header: http.Header{"Content-Type": {"application/json"}}, client: &http.Client{
		Transport: network.Transport(nil),
		Timeout:   network.MaxTimeout(),
		// Following one would hand the Package's headers to another server.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	for name, value := range spec.Header {
		s.header.Set(name, value)
	}
	return providers.Function{Run: s.call}
}

func (s server) call(ctx context.Context, call providers.Call) (any, error) {
	var params any = map[string]any{}
	if call.Args.Exists() {
		if err := call.Decode(&params); err != nil {
			return nil, err
		}
	}
	body, err := json.Marshal(params)
	if err != nil {
		return nil, err
	}
	// The body is the function's arguments, so another body is another call.
	return providers.Once(ctx, call, []string{call.Function, string(body)}, func(ctx context.Context, key string) (json.RawMessage, error) {
		return s.post(ctx, call.Function, body, key)
	})
}

func (s server) post(ctx context.Context, function string, body []byte, key string) (json.RawMessage, error) {
	request, err := exchange.NewRequest(ctx, http.MethodPost, s.endpoint.JoinPath(url.PathEscape(function)).String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = s.header.Clone()
	request.Header.Set(functionHeader, function)
	propagation.TraceContext{}.Inject(ctx, propagation.HeaderCarrier(request.Header))
	response, reply, err := exchange.Do(ctx, s.client, request, key)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusOK || response.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("%s answered %s", s.endpoint.Host, response.Status)
	}
	if reply = bytes.TrimSpace(reply); !json.Valid(reply) || reply[0] != '{' {
		return nil, fmt.Errorf("the reply of %s is not a JSON object", s.endpoint.Host)
	}
	return reply, nil
}
