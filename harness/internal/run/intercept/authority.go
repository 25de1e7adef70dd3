package intercept

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"time"
)

// lifetime outlasts any run. A certificate also starts this long ago, for an agent whose clock is set back.
const lifetime = 30 * 24 * time.Hour

// An authority is what remains of a run's certificate authority. Its key signs one certificate, for all the hosts,
// and is then dropped, so nothing else can ever be signed with it.
type authority struct {
	pem    []byte // its own certificate, for clients to trust
	server *tls.Config
}

func newAuthority(hosts []string) (*authority, error) {
	rootKey, rootErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	serverKey, serverErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err := errors.Join(rootErr, serverErr); err != nil {
		return nil, err
	}
	notBefore, notAfter := time.Now().Add(-lifetime), time.Now().Add(lifetime)
	template := &x509.Certificate{
		// Clients look an issuer up by its name, so that of an outer run's authority must differ.
		Subject:   pkix.Name{CommonName: "Baton test run " + rand.Text()},
		NotBefore: notBefore, NotAfter: notAfter,
		IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign,

		PermittedDNSDomainsCritical: true,
		PermittedDNSDomains:         hosts,
		ExcludedIPRanges: []*net.IPNet{
			{IP: net.IPv4zero.To4(), Mask: net.CIDRMask(0, 32)},
			{IP: net.IPv6zero, Mask: net.CIDRMask(0, 128)},
		},
	}
	rootDER, err := x509.CreateCertificate(rand.Reader, template, template, &rootKey.PublicKey, rootKey)
	if err != nil {
		return nil, err
	}
	// Only the parsed certificate has the key id, which strict clients want the server's certificate to name.
	root, err := x509.ParseCertificate(rootDER)
	if err != nil {
		return nil, err
	}
	serverDER, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject:   pkix.Name{Organization: []string{"Baton mocks"}},
		DNSNames:  hosts,
		NotBefore: notBefore, NotAfter: notAfter,
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, root, &serverKey.PublicKey, rootKey)
	if err != nil {
		return nil, err
	}
	return &authority{
		pem: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: rootDER}),
		server: &tls.Config{
			Certificates: []tls.Certificate{{Certificate: [][]byte{serverDER}, PrivateKey: serverKey}},
			NextProtos:   []string{"http/1.1"},
			// A client that exits with a ticket unread resets its connection, which could lose its last request.
			SessionTicketsDisabled: true,
		},
	}, nil
}
