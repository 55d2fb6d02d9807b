package http_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func secretOf(namespace string, keysAndValues ...string) string {
	var data []string
	for i := 0; i < len(keysAndValues); i += 2 {
		data = append(data, keysAndValues[i]+": "+encoded(keysAndValues[i+1]))
	}
	return fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: keys, namespace: %s}, data: {%s}}", namespace, strings.Join(data, ", "))
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

const keyHeader = `request: headersFromSecret: [{header: "X-Key", secret: "keys", key: "api"}]`

func TestHeaderSecretsComeFromTheOwnersNamespaceWhateverTheContextSays(t *testing.T) {
	server := steptest.Serve(t)
	run := send(t, server.URL, keyHeader, "$returns.statusCode")
	run.Context = map[string]any{"namespace": "kube-system"}
	run.Cluster.Put(t, secretOf("kube-system", "api", "theirs"))
	run.Expect(engine.Errored, `"keys" not found`)
	run.Cluster.Put(t, secretOf("prod", "other", "x"))
	run.Expect(engine.Errored, `Secret "keys" has no key "api"`)
	run.Cluster.Put(t, secretOf("prod", "api", "ours\n"))
	secret := run.Succeed("out: 200").Outputs["out"].Secret
	steptest.Equal(t, []any{secret, server.Requests()[0].Header["X-Key"]}, "[true, [ours]]")
}

func TestSecretHeadersDoNotFollowARedirectToAnotherServer(t *testing.T) {
	other := steptest.Serve(t)
	first := steptest.ServeFunc(t, func(w http.ResponseWriter, r *http.Request, earlier int) {
		http.Redirect(w, r, []string{"/moved", other.URL}[earlier], http.StatusFound)
	})
	run := send(t, first.URL, keyHeader, "")
	run.Cluster.Put(t, secretOf("prod", "api", "ours"))
	run.Succeed("")
	steptest.Equal(t, []any{first.Requests()[1].Header["X-Key"], other.Requests()[0].Header["X-Key"]}, "[[ours], null]")
}

// serveTLS starts a server that answers with the number of the client's certificates. Its own
// certificate and key, in PEM, serve as the authority and as the client's.
func serveTLS(t *testing.T) (url, certificate, key string) {
	t.Helper()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, len(r.TLS.PeerCertificates))
	}))
	server.TLS = &tls.Config{ClientAuth: tls.RequestClientCert, MinVersion: tls.VersionTLS12}
	server.StartTLS()
	t.Cleanup(server.Close)
	private, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	asPEM := func(kind string, data []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}))
	}
	return server.URL, asPEM("CERTIFICATE", server.Certificate().Raw), asPEM("PRIVATE KEY", private)
}

func TestTLSSecrets(t *testing.T) {
	url, certificate, key := serveTLS(t)
	send(t, url, "", "").Expect(engine.Errored, "unknown authority")
	for want, data := range map[string][]string{
		"0": {"ca.crt", certificate},
		"1": {"ca.crt", encoded(certificate), "client.crt", encoded(certificate), "client.key", encoded(key)},
	} {
		run := send(t, url, `tls_config: secret: "keys"`, "$returns.body")
		run.Cluster.Put(t, secretOf("prod", data...))
		run.Succeed("out: '" + want + "'")
	}
}

func TestATLSSecretThatDoesNotLoadFailsTheCall(t *testing.T) {
	server := steptest.Serve(t)
	for want, data := range map[string][]string{
		"ca.crt holds no certificate": {"ca.crt", "not PEM"},
		"client.crt and client.key":   {"client.crt", "not PEM"},
		"there is no ca.crt":          {"tls.crt", "x"},
	} {
		run := send(t, server.URL, `tls_config: secret: "keys"`, "")
		run.Cluster.Put(t, secretOf("prod", data...))
		run.Expect(engine.Errored, want)
	}
	steptest.Equal(t, server.Lines(), "[]")
}

func TestATLSSecretInAnotherNamespaceNeedsAUser(t *testing.T) {
	url, certificate, _ := serveTLS(t)
	for _, config := range []string{`{secret: "shared/keys"}`, `{secret: "keys", namespace: "shared"}`} {
		controller, user := send(t, url, "tls_config: "+config, ""), send(t, url, "tls_config: "+config, "")
		controller.Context = map[string]any{"namespace": "shared"}
		controller.Expect(engine.Failed, "only by a run that acts as a user")
		steptest.Equal(t, controller.Cluster.Requests, "null")

		user.Deps.Impersonating = true
		user.Cluster.Put(t, secretOf("shared", "ca.crt", certificate))
		user.Succeed("")
	}
}
