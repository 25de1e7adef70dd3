package chat

import (
	"bytes"

	"example.com/baton/internal/value"
)

// endOfStream is the last event of a Chat Completions stream, and the only one that is not JSON.
const endOfStream = "[DONE]"

// readEvents returns the JSON objects in a stream of server-sent events. It gives [endOfStream] as
// an event of that type.
func readEvents(stream []byte) []object {
	var events []object
	var data []byte
	flush := func() {
		if string(bytes.TrimSpace(data)) == endOfStream {
			events = append(events, object{"type": endOfStream})
		} else if e, err := parseObject(data); err == nil {
			events = append(events, e)
		}
		data = data[:0]
	}
	for line := range bytes.Lines(stream) {
		if rest, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			data = append(data, rest...)
		} else if len(data) > 0 && len(bytes.TrimSpace(line)) == 0 {
			flush()
		}
	}
	flush()
	return events
}

// Stream returns a response's body as the server-sent events that answer r.
func (r *Request) Stream(body []byte) ([]byte, error) {
	whole, err := parseObject(body)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	for _, e := range r.Format.codec.split(body, whole, r) {
		data := value.JSON(e)
		if kind := text(e["type"]); kind == endOfStream {
			data = []byte(endOfStream)
		} else if kind != "" {
			out.WriteString("event: " + kind + "\n")
		}
		out.WriteString("data: ")
		out.Write(data)
		out.WriteString("\n\n")
	}
	return out.Bytes(), nil
}

// pieces is a text that arrives in parts. It is written as a JSON string.
type pieces struct{ bytes.Buffer }

// MarshalText returns the text so far.
func (p *pieces) MarshalText() ([]byte, error) { return p.Bytes(), nil }

// extend appends more to the text under o[key], in time that does not grow with the text.
func extend(o object, key, more string) {
	p, ok := o[key].(*pieces)
	if !ok {
		p = new(pieces)
		p.WriteString(text(o[key]))
		o[key] = p
	}
	p.WriteString(more)
}

// IsLastEvent reports whether a server-sent event, in any format, is the one that ends its stream.
func IsLastEvent(event []byte) bool {
	for _, last := range []string{endOfStream, "response.completed", "response.incomplete", "message_stop"} {
		if !bytes.Contains(event, []byte(last)) {
			continue
		}
		if events := readEvents(event); len(events) == 1 && events[0]["type"] == last {
			return true
		}
	}
	return false
}
