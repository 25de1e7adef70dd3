package logs

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"example.com/baton/internal/value"
)

// A binary OTLP document is a list of resources. Each has a tag and then its length, so a file can be read one
// resource at a time. The Collector's file exporter also puts a length of four bytes before each document.
const (
	resourceTag = 0x0a
	// scopeTag stands early in every resource, and is a control character that no JSON text holds.
	scopeTag     = 0x12
	lengthPrefix = 4
)

func isProtobuf(text *bufio.Reader) bool {
	head, _ := text.Peek(1 << 10) // An error shows again on the next read.
	startsResource := len(head) > lengthPrefix &&
		(head[0] == resourceTag || head[0] <= maxRecord>>24 && head[lengthPrefix] == resourceTag)
	return startsResource && bytes.IndexByte(head, scopeTag) >= 0
}

// yieldResources yields each resource as a document of its own. After a mistake it stops.
func yieldResources(name string, text *bufio.Reader, yield func(record) bool) {
	for {
		if _, err := text.Peek(1); errors.Is(err, io.EOF) {
			return
		}
		r := record{pos: value.Pos{File: name, Line: 1}, isProtobuf: true}
		r.data, r.err = readResource(text)
		if errors.Is(r.err, io.EOF) || errors.Is(r.err, io.ErrUnexpectedEOF) {
			r.err = errors.New("its protobuf ends too early")
		}
		if !yield(r) || r.err != nil {
			return
		}
	}
}

func readResource(text *bufio.Reader) ([]byte, error) {
	tag, err := text.ReadByte()
	if err == nil && tag != resourceTag {
		_, _ = text.Discard(lengthPrefix - 1) // An error shows again on the next read.
		tag, err = text.ReadByte()
	}
	if err != nil {
		return nil, err
	}
	if tag != resourceTag {
		return nil, errors.New("its protobuf is no export of spans")
	}
	size, err := binary.ReadUvarint(text)
	if err != nil {
		return nil, err
	}
	if size > maxRecord {
		return nil, errTooLong
	}
	document := bytes.NewBuffer(binary.AppendUvarint([]byte{resourceTag}, size))
	_, err = io.CopyN(document, text, int64(size))
	return document.Bytes(), err
}
