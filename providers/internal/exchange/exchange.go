// Package exchange sends HTTP requests for providers. Its errors name a host and never a whole
// URL, which often holds a token.
package exchange

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
)

const idempotencyHeader = "Idempotency-Key"

// Parse reads an http or https URL.
func Parse(address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("the URL is not of the form http://host/path or https://host/path")
	}
	return parsed, nil
}

// NewRequest is [http.NewRequestWithContext] for a URL that [Parse] takes.
func NewRequest(ctx context.Context, method, address string, body io.Reader) (*http.Request, error) {
	if _, err := Parse(address); err != nil {
		return nil, err
	}
	return http.NewRequestWithContext(ctx, method, address, body)
}

// Head is a response without its body.
type Head struct {
	Status          string
	StatusCode      int
	Header, Trailer http.Header
}

// Do sends a request and reads the whole response, within the client's timeout. The key, if any,
// goes into the Idempotency-Key header unless the request has its own.
func Do(ctx context.Context, client *http.Client, request *http.Request, key string) (*Head, []byte, error) {
	if key != "" && request.Header.Get(idempotencyHeader) == "" {
		request.Header.Set(idempotencyHeader, key)
	}
	response, err := client.Do(request.WithContext(ctx))
	var body []byte
	if err == nil {
		body, err = io.ReadAll(response.Body)
		err = errors.Join(err, response.Body.Close())
	}
	if slow, ok := errors.AsType[net.Error](err); ok && slow.Timeout() && ctx.Err() == nil {
		err = fmt.Errorf("no reply within %s", client.Timeout)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s %s: %w", request.Method, request.URL.Host, WithoutURL(err))
	}
	return &Head{response.Status, response.StatusCode, response.Header, response.Trailer}, body, nil
}

// WithoutURL returns the cause of an error from [http.Client].
func WithoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
