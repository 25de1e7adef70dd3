package spans

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"example.com/baton/internal/value"
)

// Decode reads the spans of one OTLP JSON document.
func Decode(document []byte) ([]*Span, error) {
	// The unmarshaler stops after the first value, and has no limit on nesting.
	if !jsontext.Value(document).IsValid(value.LenientJSON) {
		return nil, errors.New("it is not one whole JSON value")
	}
	return decode(&ptrace.JSONUnmarshaler{}, withHexIDs(document))
}

// DecodeProtobuf reads the spans of one OTLP document in its binary form.
func DecodeProtobuf(document []byte) ([]*Span, error) {
	return decode(&ptrace.ProtoUnmarshaler{}, document)
}

func decode(form ptrace.Unmarshaler, document []byte) ([]*Span, error) {
	batch, err := form.UnmarshalTraces(document)
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), ", error found in") // The rest quotes the document.
		return nil, errors.New(cause)
	}
	all := make([]*Span, 0, batch.SpanCount())
	for _, resource := range batch.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			for _, raw := range scope.Spans().All() {
				if raw.TraceID().IsEmpty() || raw.SpanID().IsEmpty() {
					return nil, errors.New("a span has no traceId or no spanId")
				}
				all = append(all, read(raw))
			}
		}
	}
	return all, nil
}

var base64ID = value.Pattern(`"(?:trace|span|parent_?[sS]pan)_?[iI]d"\s*:\s*"([A-Za-z0-9+/]+=+)"`)

// withHexIDs spells in hexadecimal, as OTLP wants, the ids that protobuf's own JSON gives in base64. Ids of 8 and of 16
// bytes always end in padding.
func withHexIDs(document []byte) []byte {
	if !bytes.Contains(document, []byte(`="`)) {
		return document
	}
	return base64ID().ReplaceAllFunc(document, func(field []byte) []byte {
		start := bytes.LastIndexByte(field[:len(field)-1], '"') + 1
		id, err := base64.StdEncoding.AppendDecode(nil, field[start:len(field)-1])
		if err != nil {
			return field
		}
		return append(hex.AppendEncode(slices.Clone(field[:start]), id), '"')
	})
}

var traceIDField = value.Pattern(`"trace_?[iI]d": ?"([0-9a-fA-F]{32})"`)

// Lost returns a stand-in for the spans of each trace that a document names, for a document that cannot be decoded.
// Its parent never comes, so that the trace counts as incomplete.
func Lost(document []byte) (standIns []*Span) {
	for _, found := range traceIDField().FindAllSubmatch(withHexIDs(document), -1) {
		s := &Span{parent: pcommon.SpanID{'l', 'o', 's', 't'}}
		if _, err := hex.Decode(s.traceID[:], found[1]); err == nil {
			standIns = append(standIns, s)
		}
	}
	return standIns
}
