// Package sse reads server-sent events, the format text/event-stream.
//
// Unlike a browser, it also gives an event that the stream's end cuts short, since many servers leave out the last
// blank line.
package sse

import (
	"bufio"
	"bytes"
)

// A Frame is the lines of a stream up to a blank one.
type Frame struct {
	// Name is the field "event".
	Name string
	// Data is nil for a frame that holds no event, such as a comment.
	Data []byte
	// Raw is the frame as it was sent.
	Raw []byte
}

// Read returns the next frame. At the stream's end the error is io.EOF, which may come with a last frame.
func Read(in *bufio.Reader) (f Frame, err error) {
	for err == nil {
		var line []byte
		line, err = in.ReadBytes('\n')
		f.Raw = append(f.Raw, line...)
		line = bytes.TrimRight(bytes.TrimPrefix(line, []byte("\uFEFF")), "\r\n")
		if len(line) == 0 {
			break
		}
		field, content, _ := bytes.Cut(line, []byte(":"))
		content = bytes.TrimPrefix(content, []byte(" "))
		switch string(field) {
		case "event":
			f.Name = string(content)
		case "data":
			f.Data = append(append(f.Data, content...), '\n')
		}
	}
	f.Data = bytes.TrimSuffix(f.Data, []byte("\n"))
	return f, err
}

// Events returns the frames of a whole stream that hold an event.
func Events(stream []byte) (events []Frame) {
	in := bufio.NewReader(bytes.NewReader(stream))
	for {
		f, err := Read(in)
		if f.Data != nil {
			events = append(events, f)
		}
		if err != nil {
			return events
		}
	}
}
