package logs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/baton/internal/value"
)

// exportKey matches the one key of an OTLP document. The Collector may write logs and metrics among the spans.
const exportKey = `resource_?(?i:spans|logs|metrics)`

var (
	exportStart = value.Pattern(`^\s*\{\s*"` + exportKey + `"`)
	onlyKey     = value.Pattern(`^` + exportKey + `$`)
)

func isExport(data []byte) bool { return exportStart().Match(data[:min(len(data), 1<<10)]) }

// isLargeExport reports whether the text starts with an OTLP document that is indented, or is a very long line. That
// may be a whole export, which has to be read in parts.
func isLargeExport(text *bufio.Reader) bool {
	head, _ := text.Peek(readBuffer) // An error shows again on the next read.
	isLong := len(head) == readBuffer && bytes.IndexByte(head, '\n') < 0
	return isExport(head) && (isLong || spansLines(text))
}

// The spans of a large document are passed on in small ones.
const (
	batchStart = `{"resourceSpans":[{"scopeSpans":[{"spans":[`
	batchEnd   = `]}]}]}`
	batchSize  = 64 << 10
	// spansDepth is how many objects and lists stand around the key "spans".
	spansDepth = 5
)

// A spanSplitter takes the spans out of OTLP documents of any size.
type spanSplitter struct {
	source  *lineCounter
	decoder *jsontext.Decoder
	inSpans bool   // the decoder is within a list of spans
	next    record // the spans that have not been passed on
}

// yieldSpans yields the spans of each document in batches. After a mistake in the JSON it stops.
func yieldSpans(name string, text io.Reader, yield func(record) bool) {
	s := &spanSplitter{source: &lineCounter{reader: text}}
	s.decoder = jsontext.NewDecoder(s.source, value.LenientJSON)
	for {
		err := s.step()
		line := s.source.lineAt(s.decoder.InputOffset())
		if len(s.next.data) >= batchSize || err != nil && s.next.data != nil {
			batch := record{pos: value.Pos{File: name, Line: s.next.pos.Line}, data: append(s.next.data, batchEnd...)}
			s.next = record{}
			if !yield(batch) {
				return
			}
		}
		if err == nil {
			continue
		}
		if !errors.Is(err, io.EOF) {
			yield(s.source.locate(record{pos: value.Pos{File: name, Line: line}, err: err}))
		}
		return
	}
}

// step reads one span, or one token of what stands around the spans.
func (s *spanSplitter) step() error {
	if s.inSpans && s.decoder.PeekKind() != ']' {
		return s.addSpan()
	}
	s.inSpans = false
	token, err := s.decoder.ReadToken()
	if err != nil || token.Kind() != '"' {
		return err
	}
	depth, text := s.decoder.StackDepth(), token.String()
	switch {
	case depth <= 1 && !onlyKey().MatchString(text):
		return fmt.Errorf("the key %s does not belong in an export of spans", value.Short(text))
	case depth == spansDepth && text == "spans" && s.decoder.PeekKind() == '[':
		s.inSpans = true
		_, err = s.decoder.ReadToken()
	}
	return err
}

func (s *spanSplitter) addSpan() error {
	span, err := s.decoder.ReadValue()
	if err != nil {
		return err
	}
	if s.next.data == nil {
		s.next.pos.Line = s.source.lineAt(s.decoder.InputOffset() - int64(len(span)))
		s.next.data = append(make([]byte, 0, 2*batchSize), batchStart...)
	} else {
		s.next.data = append(s.next.data, ',')
	}
	s.next.data = append(s.next.data, span...)
	return nil
}
