package admission

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"time"

	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// Nothing expires, so nothing has to be rotated across replicas: only the API server trusts the
// authority, for one Service, and a serving key never leaves the process that made it.
const (
	lifetimeYears = 100
	clockSkew     = 24 * time.Hour
)

// newAuthority returns a certificate authority and its key, in PEM.
func newAuthority(name string) (certificate, key []byte, err error) {
	made, err := issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: name}, KeyUsage: x509.KeyUsageCertSign, IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true,
	}, nil)
	if err != nil {
		return nil, nil, err
	}
	key, err = keyutil.MarshalPrivateKeyToPEM(made.PrivateKey)
	return pem.EncodeToMemory(&pem.Block{Type: cert.CertificateBlockType, Bytes: made.Certificate[0]}), key, err
}

// newServing returns a certificate for a host, signed by an authority in PEM.
func newServing(host string, authority, key []byte) (*tls.Certificate, error) {
	signer, err := tls.X509KeyPair(authority, key)
	if err != nil {
		return nil, err
	}
	return issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: host}, DNSNames: []string{host},
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, &signer)
}

// issue makes a key and its certificate, which signs itself if signer is nil.
func issue(template *x509.Certificate, signer *tls.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if signer == nil {
		signer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-clockSkew), time.Now().AddDate(lifetimeYears, 0, 0)
	signed, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	return &tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}, err
}
