package gateway

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/baton/internal/value"
)

// lineWidth is the width up to which a recording keeps a value on one line.
const lineWidth = 120

// layOut formats a recording for a reviewer. A value that fits on a line stays there, and any other is opened up.
// What a provider sent is never opened up, because "says" shows it better.
func layOut(file jsontext.Value) []byte {
	return append(appendValue(nil, file, "", 0), '\n')
}

// The depths at which the fields of a call, and the items of those fields, stand.
const (
	callFieldDepth = 3
	callItemDepth  = 4
)

// appendValue appends v, which stands under a key, or in a list under that key.
func appendValue(out []byte, v jsontext.Value, key string, depth int) []byte {
	isContainer := v.Kind() == '{' || v.Kind() == '['
	isFromProvider := key == `"answer"` && depth == callFieldDepth || key == `"stream"` && depth == callItemDepth
	if !isContainer || isFromProvider {
		return append(out, v...)
	}
	if len(v) < lineWidth && depth >= callFieldDepth && key != `"lines"` {
		spaced := v.Clone()
		_ = spaced.Format(value.LenientJSON, jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true))
		column := len(out) - bytes.LastIndexByte(out, '\n')
		if column+len(spaced) <= lineWidth {
			return append(out, spaced...)
		}
	}

	// The file was just encoded, so it can be read.
	in := jsontext.NewDecoder(bytes.NewBuffer(v), value.LenientJSON)
	_, _ = in.ReadToken()
	out = append(out, v[0])
	for separator := ""; in.PeekKind() != '}' && in.PeekKind() != ']'; separator = "," {
		out = append(out, separator+"\n"+strings.Repeat("  ", depth+1)...)
		if v.Kind() == '{' {
			name, _ := in.ReadValue()
			key = string(name)
			out = append(out, key+": "...)
		}
		item, _ := in.ReadValue()
		out = appendValue(out, item, key, depth+1)
	}
	out = append(out, "\n"+strings.Repeat("  ", depth)...)
	return append(out, v[len(v)-1])
}
