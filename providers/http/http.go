// Package http is `vela/http`: it sends HTTP requests.
package http

import (
	"context"
	_ "embed" // for the schema
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/internal/exchange"
	"github.com/lateen-dev/lateen/providers/kube"
)

//go:embed schema.cue
var source string

var schema = providers.NewSchema(source)

const (
	stepTimeout  = 3 * time.Second
	maxRedirects = 10
)

// Options is what the provider acts through.
type Options struct {
	// Network is nil if every call is to be refused.
	Network providers.Network
	// Objects reads the Secrets that a call names.
	Objects kube.Objects
	// Namespace is the owner's, which holds those Secrets.
	Namespace string
	// Impersonating says that Objects acts as a user, who may name a TLS Secret elsewhere.
	Impersonating bool
}

type client struct{ Options }

// New returns the provider.
func New(options Options) providers.Provider {
	provider := providers.Provider{Name: "http", Path: "vela/http", Schema: schema, Functions: map[string]providers.Function{
		"do": providers.Func(client{options}.do),
	}}
	if options.Network == nil {
		return provider.Refusing(providers.ErrNoNetwork)
	}
	return provider
}

type args struct {
	Method  string `json:"method"`
	URL     string `json:"url"`
	Request struct {
		Timeout           string            `json:"timeout"`
		Body              string            `json:"body"`
		Header            map[string]string `json:"header"`
		Trailer           map[string]string `json:"trailer"`
		RateLimit         *rateLimit        `json:"ratelimiter"`
		HeadersFromSecret []secretHeader    `json:"headersFromSecret"`
	} `json:"request"`
	TLS *tlsSecret `json:"tls_config"`
}

type rateLimit struct {
	Limit  int    `json:"limit"`
	Period string `json:"period"`
}

// Response is the result of a call.
type Response struct {
	StatusCode int         `json:"statusCode"`
	Body       string      `json:"body"`
	Header     http.Header `json:"header,omitempty"`
	Trailer    http.Header `json:"trailer,omitempty"`
}

func (c client) do(ctx context.Context, call providers.Call, in args) (Response, error) {
	request, err := c.request(ctx, call, in)
	if err != nil {
		return Response{}, err
	}
	sender, err := c.sender(ctx, call, in)
	if err != nil {
		return Response{}, err
	}
	send := func(ctx context.Context, key string) (Response, error) {
		if err := c.throttle(request, in.Request.RateLimit); err != nil {
			return Response{}, err
		}
		response, body, err := exchange.Do(ctx, sender, request, key)
		if err != nil {
			return Response{}, err
		}
		return Response{StatusCode: response.StatusCode, Body: string(body), Header: response.Header, Trailer: response.Trailer}, nil
	}
	switch in.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace:
		return send(ctx, "")
	}
	// The body is left out: one that quotes a live object differs on every attempt.
	return providers.Once(ctx, call, []string{in.Method, in.URL}, send)
}

func (c client) request(ctx context.Context, call providers.Call, in args) (*http.Request, error) {
	request, err := exchange.NewRequest(ctx, in.Method, in.URL, strings.NewReader(in.Request.Body))
	if err != nil {
		return nil, &providers.ArgumentError{Err: err}
	}
	if len(in.Request.Header) == 0 {
		request.Header.Set("Content-Type", "application/json")
	}
	for name, value := range in.Request.Header {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, &providers.ArgumentError{Err: fmt.Errorf("header %q has a character that HTTP does not allow", name)}
		}
		request.Header.Set(name, value)
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	for name, value := range in.Request.Trailer {
		if request.Trailer == nil {
			// Only a chunked body can have trailers.
			request.Trailer, request.ContentLength = http.Header{}, -1
		}
		request.Trailer.Set(name, value)
	}
	return request, c.addSecretHeaders(ctx, call, request.Header, in.Request.HeadersFromSecret)
}

func (c client) sender(ctx context.Context, call providers.Call, in args) (*http.Client, error) {
	timeout, err := c.timeout(call, in.Request.Timeout)
	if err != nil {
		return nil, &providers.ArgumentError{Err: err}
	}
	config, err := c.tlsConfig(ctx, call, in.TLS)
	if err != nil {
		return nil, fmt.Errorf("tls_config: %w", err)
	}
	checkRedirect := func(next *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects {
			return fmt.Errorf("more than %d redirects", maxRedirects)
		}
		if first := via[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
			for _, secret := range in.Request.HeadersFromSecret {
				next.Header.Del(secret.Header)
			}
		}
		return nil
	}
	return &http.Client{Transport: c.Network.Transport(config), Timeout: timeout, CheckRedirect: checkRedirect}, nil
}

func (c client) timeout(call providers.Call, text string) (time.Duration, error) {
	limit := c.Network.MaxTimeout()
	switch {
	case text == "" && call.Step == nil:
		return limit, nil
	case text == "":
		return min(stepTimeout, limit), nil
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return 0, fmt.Errorf("request.timeout: %q is not a positive duration such as \"10s\"", text)
	}
	if timeout > limit && call.Step != nil {
		call.Step.Warn(fmt.Sprintf("%s: the timeout of %s is cut to the limit of %s", call.Path, text, limit))
	}
	return min(timeout, limit), nil
}

func (c client) throttle(request *http.Request, limit *rateLimit) error {
	if limit == nil {
		return nil
	}
	period, err := time.ParseDuration(limit.Period)
	if err != nil {
		return providers.Permanent(fmt.Errorf("request.ratelimiter.period: %w", err))
	}
	endpoint := url.URL{Scheme: request.URL.Scheme, Host: request.URL.Host, Path: request.URL.Path}
	if !c.Network.Allow(request.Method+" "+endpoint.String(), limit.Limit, period) {
		return errors.New("the request exceeds its rate limit")
	}
	return nil
}
