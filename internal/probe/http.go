package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/providers"
)

const (
	// maxBody bounds a body that an expectation reads. Of any other, only the start is read.
	maxBody, glimpsedBody = 1 << 20, 16 << 10
	maxHeader             = 64 << 10
	// shownBody is how much of a failed answer is quoted.
	shownBody = 160

	httpScope = `status: int, body: string, json: _, header: [string]: string`
)

func (*HTTP) name() string { return "http" }

func (h *HTTP) validate() error {
	if err := h.Service.validate("url", h.URL); err != nil {
		return err
	}
	for name, value := range h.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return fmt.Errorf("headers: the name or the value of %q cannot be sent in a header", name)
		}
	}
	var err error
	switch _, pathErr := url.ParseRequestURI(cmp.Or(h.Path, "/")); {
	case h.URL != "" && h.Scheme+h.Path != "":
		err = errors.New("url: it takes the place of scheme and path")
	case h.URL != "":
		err = validateURL("url", h.URL)
	case h.Scheme != "" && h.Scheme != "http" && h.Scheme != "https":
		err = fmt.Errorf("scheme: %q is not http or https", h.Scheme)
	case pathErr != nil || h.Path != "" && h.Path[0] != '/':
		err = errors.New("path: it must start with / and be fit for a URL")
	}
	return cmp.Or(err, h.SecretRef.validate(), validateExpectation(h.Expect, httpScope))
}

func (h *HTTP) sample(t *try) Sample {
	expect, err := parseExpectation(h.Expect)
	if err != nil {
		return errored(err)
	}
	to, problem := t.locate(Endpoint{Service: h.Service})
	if problem != nil {
		return *problem
	}
	secret, err := t.credentials(h.SecretRef)
	if err != nil {
		return errored(err)
	}
	ctx, cancel := t.bounded()
	defer cancel()
	request, err := h.request(ctx, to)
	if err != nil {
		return errored(err)
	}
	target := "GET " + request.URL.Host // the rest of a URL may hold a token
	if h.URL == "" {
		target = "GET " + to.label + request.URL.Path
	}
	response, err := (&http.Client{Transport: authorized{t.transport(to, secret), secret.authorization}}).Do(request)
	if err != nil {
		return t.unanswered(target, err)
	}
	defer func() { _ = response.Body.Close() }()

	limit := glimpsedBody
	if expect.reads("body") || expect.reads("json") {
		limit = maxBody + 1
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)))
	if len(body) > maxBody || providers.IsPermanent(err) {
		return found(Error, "%s gives more than the %d bytes that expect may read", target, maxBody)
	}
	if err != nil {
		return t.unanswered(target, err)
	}
	sample := t.judgeAnswer(expect, response, body)
	sample.Value = new(float64(response.StatusCode))
	sample.Detail = fmt.Sprintf("%s gives %d%s", target, response.StatusCode, sample.Detail)
	return sample
}

func (h *HTTP) request(ctx context.Context, to place) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, cmp.Or(h.URL, cmp.Or(h.Scheme, "http")+"://"+to.authority+h.Path), nil)
	if err != nil {
		return nil, providers.Permanent(errors.New("the URL does not parse"))
	}
	request.Header.Set("User-Agent", "lateen-probe")
	for name, value := range h.Headers {
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	return request, nil
}

// transport keeps no connection, since that would stay with one pod, even after the Service has
// left it. A Service is never reached through a proxy.
func (t *try) transport(to place, secret credentials) http.RoundTripper {
	if to.address == "" {
		return t.Network.Transport(secret.tlsConfig())
	}
	return &http.Transport{
		TLSClientConfig: secret.tlsConfig(), DisableKeepAlives: true, MaxResponseHeaderBytes: maxHeader, TLSHandshakeTimeout: t.timeout,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			if address == to.authority {
				address = to.address
			}
			return t.Network.DialContext(ctx, network, address)
		},
	}
}

// judgeAnswer returns a sample whose Detail is to follow the status.
func (t *try) judgeAnswer(expect expectation, response *http.Response, body []byte) Sample {
	sample := Sample{Outcome: Fail}
	if expect.reads("status") || response.StatusCode/100 == 2 {
		header := make(map[string]any, len(response.Header))
		for name, values := range response.Header {
			header[strings.ToLower(name)] = strings.Join(values, ", ")
		}
		scope := map[string]any{"status": response.StatusCode, "header": header, "body": strings.ToValidUTF8(string(body), "\uFFFD")}
		if expect.reads("json") {
			var tree any
			if kjson.Unmarshal(body, &tree) != nil {
				tree = unknown()
			}
			scope["json"] = tree
		}
		sample = t.judge(expect, scope)
	}
	if sample.Outcome == Pass {
		return Sample{Outcome: Pass}
	}
	if sample.Detail != "" {
		sample.Detail = ", and " + sample.Detail
	}
	if quoted := t.brief(string(body), shownBody); quoted != "" && !expect.reads("body") {
		sample.Detail += "; body: " + quoted
	}
	return sample
}
