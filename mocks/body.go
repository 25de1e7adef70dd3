package mocks

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/openapi"
)

// maxBody is the size of the largest request body that a mock reads, before and after it is decompressed.
const maxBody = 16 << 20

var errUnknownEncoding = errors.New("the mock cannot decode this Content-Encoding")

// readBody returns a request's body, decompressed.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := readRawBody(w, r)
	if err != nil || len(body) == 0 {
		return body, err
	}
	var plain io.ReadCloser
	switch strings.ToLower(r.Header.Get("Content-Encoding")) {
	case "gzip", "x-gzip":
		plain, err = gzip.NewReader(bytes.NewReader(body))
	case "deflate":
		plain, err = zlib.NewReader(bytes.NewReader(body))
	case "br", "zstd", "compress":
		return body, errUnknownEncoding
	default:
		// Some clients put a charset here, which servers ignore.
		return body, nil
	}
	if err != nil {
		return body, err
	}
	return io.ReadAll(http.MaxBytesReader(w, plain, maxBody))
}

func readRawBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.Body == nil || r.Body == http.NoBody {
		return nil, nil
	}
	if r.ContentLength > 0 && r.ContentLength <= 1<<16 {
		// Most bodies are small and of a known size, and so can be read with one allocation.
		body := make([]byte, r.ContentLength)
		_, err := io.ReadFull(r.Body, body)
		return body, err
	}
	return io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
}

// unreadableBody returns the refusal for an error of [readBody].
func unreadableBody(p *plan, err error) *refusal {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		const problem = "The body is larger than 16 MiB."
		return &refusal{status: http.StatusRequestEntityTooLarge, fault: trace.Invalid, message: problem}
	}
	if errors.Is(err, errUnknownEncoding) {
		const problem = "The mock can decompress only gzip and deflate. Send the body in one of those, or plain."
		return &refusal{status: http.StatusUnsupportedMediaType, fault: trace.Unserved, message: problem}
	}
	return invalid(p, openapi.Request{Problems: []string{"the body could not be read: " + err.Error()}})
}
