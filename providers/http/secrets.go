package http

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/providers"
)

type secretHeader struct {
	Header string `json:"header"`
	Secret string `json:"secret"`
	Key    string `json:"key"`
}

type tlsSecret struct {
	// Secret is a name, or namespace/name.
	Secret    string `json:"secret"`
	Namespace string `json:"namespace"`
}

func (c client) secret(ctx context.Context, call providers.Call, namespace, name string) (map[string][]byte, error) {
	if c.Objects == nil {
		return nil, providers.Permanent(providers.ErrNoCluster)
	}
	identity := &unstructured.Unstructured{}
	identity.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Secret"))
	identity.SetNamespace(namespace)
	identity.SetName(name)
	live, err := c.Objects.Get(ctx, call.Step, "", identity)
	if err != nil {
		return nil, err
	}
	call.ConcealSecrets(live.Object)
	var secret corev1.Secret
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &secret)
	return secret.Data, err
}

func (c client) addSecretHeaders(ctx context.Context, call providers.Call, header http.Header, wanted []secretHeader) error {
	for _, from := range wanted {
		data, err := c.secret(ctx, call, c.Namespace, from.Secret)
		if err != nil {
			return fmt.Errorf("header %s: %w", from.Header, err)
		}
		value, ok := data[from.Key]
		if !ok {
			return fmt.Errorf("header %s: Secret %q has no key %q", from.Header, from.Secret, from.Key)
		}
		// A Secret made from a file usually ends in a newline, which no header may hold.
		header.Set(from.Header, strings.TrimSpace(string(value)))
	}
	return nil
}

func (c client) tlsConfig(ctx context.Context, call providers.Call, from *tlsSecret) (*tls.Config, error) {
	if from == nil {
		return nil, nil
	}
	namespace, name, qualified := strings.Cut(from.Secret, "/")
	if !qualified {
		namespace, name = cmp.Or(from.Namespace, c.Namespace), from.Secret
	}
	if namespace != c.Namespace && !c.Impersonating {
		return nil, providers.Permanent(fmt.Errorf("a Secret outside namespace %s can be used only by a run that acts as a user", c.Namespace))
	}
	data, err := c.secret(ctx, call, namespace, name)
	if err != nil {
		return nil, err
	}
	config, err := TLSConfig(data)
	if err != nil {
		return nil, fmt.Errorf("in Secret %q: %w", name, err)
	}
	return config, nil
}

// TLSConfig reads ca.crt, client.crt and client.key from the data of a Secret.
func TLSConfig(data map[string][]byte) (*tls.Config, error) {
	authority, certificate, key := pemOf(data["ca.crt"]), pemOf(data["client.crt"]), pemOf(data["client.key"])
	if len(authority)+len(certificate)+len(key) == 0 {
		return nil, errors.New("there is no ca.crt, client.crt or client.key")
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if len(authority) > 0 {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(authority) {
			return nil, errors.New("ca.crt holds no certificate")
		}
	}
	if len(certificate)+len(key) > 0 {
		pair, err := tls.X509KeyPair(certificate, key)
		if err != nil {
			return nil, fmt.Errorf("client.crt and client.key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// pemOf takes PEM as it is or, as KubeVela stores it, in a second layer of base64.
func pemOf(value []byte) []byte {
	if decoded, err := base64.StdEncoding.AppendDecode(nil, bytes.TrimSpace(value)); err == nil {
		return decoded
	}
	return value
}
