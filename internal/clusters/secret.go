package clusters

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

// LabelCredentialType marks the Secret that registers a cluster, in the form that KubeVela uses.
const LabelCredentialType = "cluster.core.oam.dev/cluster-credential-type"

// The types of credential, and the keys of the Secret.
const (
	credentialCertificate = "X509Certificate"
	credentialToken       = "ServiceAccountToken"

	KeyEndpoint = "endpoint"
	keyCA       = "ca.crt"
	keyProxy    = "proxy-url"
	keyToken    = "token"
)

var secretKind = corev1.SchemeGroupVersion.WithKind("Secret")

func configOf(object *Object) (*rest.Config, error) {
	var secret corev1.Secret
	if err := object.Decode(&secret); err != nil {
		return nil, err
	}
	return ConfigOf(&secret)
}

// ConfigOf reads the Secret of a cluster. One without a CA was joined without verification.
func ConfigOf(secret *corev1.Secret) (*rest.Config, error) {
	data := secret.Data
	config := &rest.Config{Host: string(data[KeyEndpoint]), QPS: -1}
	if config.CAData, config.Insecure = data[keyCA], len(data[keyCA]) == 0; config.Host == "" {
		return nil, fmt.Errorf("its Secret has no %s", KeyEndpoint)
	}
	switch credential := secret.Labels[LabelCredentialType]; credential {
	case credentialCertificate:
		config.CertData, config.KeyData = data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey]
	case credentialToken:
		config.BearerToken = string(data[keyToken])
	default:
		return nil, fmt.Errorf("credentials of the type %q are not supported; join it with a certificate or a token", credential)
	}
	if len(data[keyProxy]) > 0 {
		proxy, err := url.Parse(string(data[keyProxy]))
		if err != nil {
			return nil, fmt.Errorf("its %s is not a URL", keyProxy)
		}
		config.Proxy = http.ProxyURL(proxy)
	}
	return config, nil
}

// SecretOf returns the Secret that registers a cluster, with the files that config names read in.
func SecretOf(namespace, name string, config *rest.Config, labels map[string]string) (*corev1.Secret, error) {
	config = rest.CopyConfig(config)
	if err := rest.LoadTLSFiles(config); err != nil {
		return nil, err
	}
	if config.BearerToken == "" && config.BearerTokenFile != "" {
		token, err := os.ReadFile(config.BearerTokenFile)
		if err != nil {
			return nil, err
		}
		config.BearerToken = strings.TrimSpace(string(token))
	}
	data, credential := map[string][]byte{KeyEndpoint: []byte(config.Host)}, credentialToken
	switch {
	case len(config.CAData) == 0 && !config.Insecure:
		return nil, errors.New("the kubeconfig gives no certificate authority for the cluster, which would then not be verified")
	case len(config.CertData) > 0:
		data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey], credential = config.CertData, config.KeyData, credentialCertificate
	case config.BearerToken != "":
		data[keyToken] = []byte(config.BearerToken)
	default:
		return nil, errors.New("the kubeconfig has neither a client certificate nor a token, and the controller runs no login plugin; use a ServiceAccount's token")
	}
	if len(config.CAData) > 0 {
		data[keyCA] = config.CAData
	}
	if config.Proxy != nil {
		// A kubeconfig's proxy-url is the same for every request.
		if proxy, err := config.Proxy(&http.Request{URL: &url.URL{}}); err == nil && proxy != nil {
			data[keyProxy] = []byte(proxy.String())
		}
	}
	all := map[string]string{}
	maps.Copy(all, labels)
	all[LabelCredentialType] = credential
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: all}, Data: data}, nil
}
