package sandbox

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"slices"
	"time"

	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/rest"
	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

const (
	adminUser           = "sandbox-admin"
	certificateLifetime = 10 * 365 * 24 * time.Hour
)

// credentials are the certificates of one run. The authority behind them is
// kept in the state folder, so those of earlier runs stay valid.
type credentials struct {
	caCert  []byte
	admin   keyPair
	serving tls.Certificate
}

// keyPair is a certificate and its key, in PEM.
type keyPair struct {
	cert, key []byte
}

func (p keyPair) bundle() []byte {
	return slices.Concat(p.cert, p.key)
}

// issueCredentials also writes the files that the API server reads.
func issueCredentials(dir *stateDir) (*credentials, error) {
	if _, err := readOrCreate(dir.file(tokenKeyFile), keyutil.MakeEllipticPrivateKeyPEM); err != nil {
		return nil, err
	}
	bundle, err := readOrCreate(dir.file(authorityFile), newAuthority)
	if err != nil {
		return nil, err
	}
	authority, err := tls.X509KeyPair(bundle, bundle)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", dir.file(authorityFile), err)
	}

	creds := &credentials{}
	if creds.caCert, err = certutil.EncodeCertificates(authority.Leaf); err != nil {
		return nil, err
	}
	creds.admin, err = issue(&authority, &x509.Certificate{
		Subject:     pkix.Name{CommonName: adminUser, Organization: []string{user.SystemPrivilegedGroup}},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
	if err != nil {
		return nil, err
	}
	serving, err := issue(&authority, &x509.Certificate{
		Subject:     pkix.Name{CommonName: "kube-apiserver"},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames:    []string{"localhost"},
		IPAddresses: []net.IP{loopback()},
	})
	if err != nil {
		return nil, err
	}
	if creds.serving, err = tls.X509KeyPair(serving.cert, serving.key); err != nil {
		return nil, err
	}
	return creds, errors.Join(
		writePrivate(dir.file(caCertFile), creds.caCert),
		writePrivate(dir.file(servingFile), serving.bundle()),
	)
}

func (c *credentials) adminConfig(server net.Addr) *rest.Config {
	return &rest.Config{
		Host:               "https://" + server.String(),
		TLSClientConfig:    rest.TLSClientConfig{CAData: c.caCert, CertData: c.admin.cert, KeyData: c.admin.key},
		QPS:                -1,
		DisableCompression: true,
	}
}

func readOrCreate(path string, create func() ([]byte, error)) ([]byte, error) {
	data, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if data, err = create(); err != nil {
		return nil, err
	}
	return data, writePrivate(path, data)
}

func newAuthority() ([]byte, error) {
	pair, err := issue(nil, &x509.Certificate{
		Subject:               pkix.Name{CommonName: "lateen-sandbox-ca"},
		KeyUsage:              x509.KeyUsageCertSign,
		IsCA:                  true,
		BasicConstraintsValid: true,
	})
	return pair.bundle(), err
}

// issue makes a key and its certificate, self-signed if authority is nil.
func issue(authority *tls.Certificate, template *x509.Certificate) (keyPair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return keyPair{}, err
	}
	if authority == nil {
		authority = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.KeyUsage |= x509.KeyUsageDigitalSignature
	template.NotBefore = time.Now().Add(-time.Hour) // the clock may be set back
	template.NotAfter = time.Now().Add(certificateLifetime)
	der, err := x509.CreateCertificate(rand.Reader, template, authority.Leaf, key.Public(), authority.PrivateKey)
	if err != nil {
		return keyPair{}, fmt.Errorf("issue certificate for %s: %w", template.Subject.CommonName, err)
	}
	certPEM, certErr := certutil.EncodeCertificates(&x509.Certificate{Raw: der})
	keyPEM, keyErr := keyutil.MarshalPrivateKeyToPEM(key)
	return keyPair{cert: certPEM, key: keyPEM}, errors.Join(certErr, keyErr)
}
