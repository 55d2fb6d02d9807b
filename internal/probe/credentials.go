package probe

import (
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	httpprovider "github.com/lateen-dev/lateen/providers/http"
)

// credentials is what a probe's Secret holds. Either part may be missing.
type credentials struct {
	authorization string
	tls           *tls.Config
}

func (t *try) credentials(ref *SecretRef) (c credentials, err error) {
	if ref == nil {
		return c, nil
	}
	var secret corev1.Secret
	live, err := t.get("v1", "Secret", t.Namespace, ref.Name)
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &secret)
	}
	if err != nil {
		return c, err
	}
	// A Secret made from a file usually ends in a newline, which no header may hold.
	text := func(key string) string { return strings.TrimSpace(string(secret.Data[key])) }
	if token := text("token"); token != "" {
		c.authorization = "Bearer " + token
	} else if username := text("username"); username != "" {
		pair := base64.StdEncoding.EncodeToString([]byte(username + ":" + text("password")))
		t.masker.Add(pair)
		c.authorization = "Basic " + pair
	}
	switch {
	case text("ca.crt")+text("client.crt")+text("client.key") != "":
		if c.tls, err = httpprovider.TLSConfig(secret.Data); err != nil {
			return c, fmt.Errorf("in Secret %s: %w", ref.Name, err)
		}
	case c.authorization == "":
		return c, fmt.Errorf("there is no token, username, ca.crt or client.crt in Secret %s", ref.Name)
	}
	return c, nil
}

// tlsConfig is never nil, so that the network gives each sample a connection of its own.
func (c credentials) tlsConfig() *tls.Config {
	if c.tls == nil {
		return &tls.Config{MinVersion: tls.VersionTLS12}
	}
	return c.tls
}

// authorized sends a Secret's credentials to the server that was named, and to no other that it
// redirects to.
type authorized struct {
	next          http.RoundTripper
	authorization string
}

func (a authorized) RoundTrip(request *http.Request) (*http.Response, error) {
	first := request
	for first.Response != nil {
		first = first.Response.Request
	}
	if a.authorization != "" && request.URL.Scheme == first.URL.Scheme && request.URL.Host == first.URL.Host {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", a.authorization)
	}
	return a.next.RoundTrip(request)
}
