package intercept

import (
	"cmp"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

// systemRootFiles are where Linux distributions, the BSDs and macOS keep their roots.
var systemRootFiles = []string{
	"/etc/ssl/certs/ca-certificates.crt",
	"/etc/pki/tls/certs/ca-bundle.crt",
	"/etc/ssl/ca-bundle.pem",
	"/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
	"/etc/ssl/cert.pem",
	"/usr/local/etc/ssl/cert.pem",
}

var systemRoots = sync.OnceValue(func() string {
	for _, file := range systemRootFiles {
		if _, err := os.Stat(file); err == nil {
			return file
		}
	}
	return ""
})

// TrustEnv returns the variables, as NAME=value, that make clients trust the run's authority. Each names a bundle
// that also holds the roots which the agent had by that variable, as getenv gives it, or else the system's.
func (h *Hosts) TrustEnv(getenv func(name string) string) ([]string, error) {
	if h.IsEmpty() {
		return nil, nil
	}
	ca, err := h.authority()
	if err != nil {
		return nil, fmt.Errorf("making a certificate for the APIs' hosts: %w", err)
	}
	openSSL := cmp.Or(getenv("SSL_CERT_FILE"), systemRoots())
	curl := cmp.Or(getenv("CURL_CA_BUNDLE"), openSSL)
	var env []string
	for _, variable := range []struct {
		name, roots string
		replaces    bool // a client then trusts nothing but the bundle
	}{
		{"SSL_CERT_FILE", openSSL, true},
		{"CURL_CA_BUNDLE", curl, true},
		{"REQUESTS_CA_BUNDLE", cmp.Or(getenv("REQUESTS_CA_BUNDLE"), curl), true},
		{"NODE_EXTRA_CA_CERTS", getenv("NODE_EXTRA_CA_CERTS"), false},
	} {
		if variable.replaces && variable.roots == "" && h.bundles.needsRoots {
			continue // The system has no file of roots, and the agent would lose the real hosts that it may reach.
		}
		file, err := h.bundles.with(variable.roots, ca.pem)
		if err != nil {
			return nil, fmt.Errorf("writing the certificates for %s: %w", variable.name, err)
		}
		env = append(env, variable.name+"="+file)
	}
	return env, nil
}

// bundles are the files of certificates that a run has written, in a temporary folder.
type bundles struct {
	dir        string // what a relative path to roots starts from
	needsRoots bool   // agents may reach some real host

	mu      sync.Mutex
	folder  string
	byRoots map[string]string
}

// with returns a file that holds the certificates at the path roots, and the authority's. It writes each file once.
func (b *bundles) with(roots string, authority []byte) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if file, written := b.byRoots[roots]; written {
		return file, nil
	}
	if b.folder == "" {
		folder, err := os.MkdirTemp("", "baton-ca-")
		if err != nil {
			return "", err
		}
		b.folder, b.byRoots = folder, map[string]string{}
	}
	file := filepath.Join(b.folder, "bundle"+strconv.Itoa(len(b.byRoots))+".pem")
	if err := os.WriteFile(file, append(b.read(roots), authority...), 0o600); err != nil {
		return "", err
	}
	b.byRoots[roots] = file
	return file, nil
}

// read returns the certificates in a file, or in the files of a folder. What cannot be read gave the agent no roots
// either, so it is left out.
func (b *bundles) read(path string) (certificates []byte) {
	if path == "" {
		return nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(b.dir, path)
	}
	files := []string{path}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		files = append(files, filepath.Join(path, entry.Name()))
	}
	for _, file := range files {
		data, _ := os.ReadFile(file)
		certificates = appendCertificates(certificates, data)
	}
	return certificates
}

// appendCertificates copies only certificates, because a user's file may hold a private key beside them.
func appendCertificates(certificates, data []byte) []byte {
	for {
		block, rest := pem.Decode(data)
		if block == nil {
			return certificates
		}
		if strings.HasSuffix(block.Type, "CERTIFICATE") {
			certificates = append(certificates, pem.EncodeToMemory(block)...)
		}
		data = rest
	}
}

func (b *bundles) remove() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.folder != "" {
		_ = os.RemoveAll(b.folder) // What might stay behind holds no key.
	}
	b.folder, b.byRoots = "", nil
}
