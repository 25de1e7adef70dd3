package lane

import (
	"io"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAnEndpointSpeaksHTTP2WithoutTLS(t *testing.T) {
	g := NewWithT(t)
	e, err := listen(0)
	g.Expect(err).NotTo(HaveOccurred())
	defer e.close()
	e.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Proto) }))

	transport := &http.Transport{Protocols: new(http.Protocols)}
	transport.Protocols.SetUnencryptedHTTP2(true)
	defer transport.CloseIdleConnections()
	answer, err := (&http.Client{Transport: transport}).Get(e.URL())
	g.Expect(err).NotTo(HaveOccurred())
	defer answer.Body.Close()
	g.Expect(answer).To(HaveHTTPBody("HTTP/2.0"))
}
