package logs

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/baton/internal/value"
)

const (
	maxRecord  = 64 << 20 // the size of the longest line or item
	readBuffer = 256 << 10
)

var errTooLong = fmt.Errorf("it is longer than the limit of %d MiB", maxRecord>>20)

// record is one line of a file, or one item of its array. It is JSON text that has not been decoded yet.
type record struct {
	pos        value.Pos
	item       int // its place in an array, from 1; 0 for a line
	data       []byte
	isProtobuf bool  // its data is binary OTLP, and not JSON
	err        error // why the file cannot be read here
}

// name tells the record from the others of its file, even in an array on one line.
func (r record) name() string {
	if r.item > 0 {
		return fmt.Sprintf("%s#%d", r.pos.File, r.item)
	}
	return r.pos.String()
}

// records splits a file, which may be gzipped, into its lines, the items of its array, or its indented objects.
func records(name string, file io.Reader) iter.Seq[record] {
	return func(yield func(record) bool) {
		text, err := openText(file)
		switch {
		case err != nil:
			yield(record{pos: value.Pos{File: name, Line: 1}, err: err})
		case isProtobuf(text):
			yieldResources(name, text, yield)
		case isLargeExport(text):
			yieldSpans(name, text, yield)
		case spansLines(text):
			yieldValues(name, text, yield)
		default:
			yieldLines(name, text, yield)
		}
	}
}

// packedFormats names the files that are no text, by their first bytes.
var packedFormats = map[string]string{
	"\x28\xb5\x2f\xfd": "Zstandard", "PK\x03\x04": "ZIP", "\xfd7zX": "xz", "BZh9": "bzip2", "PAR1": "Parquet",
}

// openText returns the file's text as UTF-8, less its byte order mark.
func openText(file io.Reader) (*bufio.Reader, error) {
	buffered := bufio.NewReaderSize(file, readBuffer)
	magic, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if format := packedFormats[string(magic)]; format != "" {
		return nil, fmt.Errorf("it is in the format %s, and only plain and gzipped files are read", format)
	}
	text := io.Reader(buffered)
	if bytes.HasPrefix(magic, []byte("\x1f\x8b")) {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		text = unzipped
	}
	return bufio.NewReaderSize(transform.NewReader(text, unicode.BOMOverride(transform.Nop)), readBuffer), nil
}

// spansLines reports whether the text starts with an array or an indented object, and so is not JSON Lines.
func spansLines(text *bufio.Reader) bool {
	head, _ := text.Peek(1 << 10) // An error shows again on the next read.
	line, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	line = bytes.TrimSpace(line)
	if rest, isArray := bytes.CutPrefix(line, []byte("[")); isArray { // A logger's "[INFO] …" is none.
		rest = bytes.TrimSpace(rest)
		return len(rest) == 0 || bytes.IndexByte([]byte("{[]"), rest[0]) >= 0
	}
	return string(line) == "{"
}

func yieldLines(name string, text *bufio.Reader, yield func(record) bool) {
	for number := 1; ; number++ {
		line, err := readLine(text)
		r := record{pos: value.Pos{File: name, Line: number}, data: bytes.TrimSpace(line)}
		if !errors.Is(err, io.EOF) {
			r.err = err
		}
		if (len(r.data) > 0 || r.err != nil) && !yield(r) {
			return
		}
		if err != nil && !errors.Is(err, errTooLong) {
			return
		}
	}
}

// readLine returns the next line, in time that is linear in its length. It skips one that is too long.
func readLine(text *bufio.Reader) ([]byte, error) {
	var chunks [][]byte
	for size := 0; ; {
		chunk, err := text.ReadSlice('\n')
		size += len(chunk)
		switch isPart := errors.Is(err, bufio.ErrBufferFull); {
		case isPart && size <= maxRecord:
			chunks = append(chunks, bytes.Clone(chunk))
		case isPart:
		case size > maxRecord:
			return nil, errTooLong
		default:
			return bytes.Join(append(chunks, chunk), nil), err
		}
	}
}

// yieldValues yields each item of a top-level array, and each other top-level value. After a mistake in the JSON,
// nothing tells where the next one starts, so it stops.
func yieldValues(name string, text io.Reader, yield func(record) bool) {
	source := &lineCounter{reader: text}
	decoder := jsontext.NewDecoder(source, value.LenientJSON)
	for item := 1; ; item++ {
		data, err := nextValue(decoder)
		if errors.Is(err, io.EOF) {
			return
		}
		line := source.lineAt(decoder.InputOffset() - int64(len(data)))
		source.lineAt(decoder.InputOffset()) // The limit on the next value counts from here.
		r := record{pos: value.Pos{File: name, Line: line}, item: item, data: bytes.Clone(data), err: err}
		if !yield(source.locate(r)) || err != nil {
			return
		}
	}
}

// nextValue reads the next value, and steps over the brackets of a top-level array.
func nextValue(decoder *jsontext.Decoder) (jsontext.Value, error) {
	for {
		kind, depth := decoder.PeekKind(), decoder.StackDepth()
		if isBracket := kind == '[' && depth == 0 || kind == ']'; !isBracket {
			return decoder.ReadValue()
		}
		if _, err := decoder.ReadToken(); err != nil {
			return nil, err
		}
	}
}

// lineCounter passes a text on, and tells on which line an offset lies. It also ends a value that is too long.
type lineCounter struct {
	reader   io.Reader
	read     int64   // the bytes passed on
	asked    int64   // the latest offset that lineAt was given
	passed   int     // the line breaks before that offset
	upcoming []int64 // the offsets of the line breaks after it
}

func (c *lineCounter) Read(p []byte) (int, error) {
	if c.read-c.asked > maxRecord {
		return 0, errTooLong
	}
	n, err := c.reader.Read(p)
	for i, b := range p[:n] {
		if b == '\n' {
			c.upcoming = append(c.upcoming, c.read+int64(i))
		}
	}
	c.read += int64(n)
	return n, err
}

// locate points a record at the line of its mistake, if its JSON has one.
func (c *lineCounter) locate(r record) record {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](r.err); ok {
		r.pos.Line, r.err = c.lineAt(syntax.ByteOffset), fmt.Errorf("invalid JSON: %w", syntax.Err)
	}
	return r
}

// lineAt returns the line of an offset. Offsets must come in order.
func (c *lineCounter) lineAt(offset int64) int {
	for len(c.upcoming) > 0 && c.upcoming[0] < offset {
		c.upcoming = c.upcoming[1:]
		c.passed++
	}
	c.asked = offset
	return c.passed + 1
}
