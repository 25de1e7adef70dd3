package chat

import (
	"bufio"
	"bytes"
	"maps"
	"slices"

	"example.com/baton/internal/sse"
	"example.com/baton/internal/value"
)

// Event is one event of a streamed answer, apart from its framing. Make one with [NewEvent].
type Event struct {
	// Name is empty in a format that does not name its events.
	Name string
	// Data is usually a JSON object.
	Data []byte
	// Exception says that the framing marks the event as an error.
	Exception bool

	// decoded is nil unless Data is a JSON object. Nobody may change it.
	decoded object
}

// NewEvent returns an event with this name and data.
func NewEvent(name string, data []byte) Event {
	decoded, _ := parseObject(data) // Other data, such as [DONE], is kept as it is.
	return Event{Name: name, Data: data, decoded: decoded}
}

// IsJSON reports whether the event's data is a JSON object.
func (e Event) IsJSON() bool { return e.decoded != nil }

// WithData returns the same event with other data.
func (e Event) WithData(data []byte) Event {
	changed := NewEvent(e.Name, data)
	changed.Exception = e.Exception
	return changed
}

// jsonEvent returns an event that is named after its own field "type", if it has one.
func jsonEvent(fields object) Event {
	return NewEvent(value.AsString(fields["type"]), value.JSON(fields))
}

// Stage says how near an event is to the end of its stream.
type Stage int

// The stages.
const (
	// Midway is an event on which a client does not act yet.
	Midway Stage = iota
	// Closing is an event on which a client may act, such as one with a finish reason, although more may follow.
	Closing
	// Last is the event that ends its stream.
	Last
)

// Stage returns how near an event is to the end of its stream.
func (f *Format) Stage(e Event) Stage {
	if e.Exception || reportsError(e.decoded) {
		return Closing
	}
	return f.codec.stage(e)
}

// framing is how a format puts events into the body of a response.
type framing struct {
	contentType string
	// read implements [Format.ReadEvent].
	read   func(in *bufio.Reader) (e *Event, frame []byte, err error)
	append func(out []byte, e Event) []byte
}

// StreamType returns the content type of a stream.
func (f *Format) StreamType() string { return f.framing.contentType }

// ReadEvent reads the next frame of a stream, and returns its bytes too. The event is nil for a frame that holds none,
// such as a comment. At the stream's end the error is io.EOF, which may come with a last frame.
func (f *Format) ReadEvent(in *bufio.Reader) (e *Event, frame []byte, err error) {
	return f.framing.read(in)
}

// Frame returns the bytes of a stream of these events.
func (f *Format) Frame(events ...Event) (stream []byte) {
	for _, e := range events {
		stream = f.framing.append(stream, e)
	}
	return stream
}

// Stream returns a response's body as the stream that answers r.
func (r *Request) Stream(body []byte) ([]byte, error) {
	decoded, err := parseObject(body)
	if err != nil {
		return nil, err
	}
	return r.Format.Frame(r.Format.codec.split(body, decoded, r)...), nil
}

// serverSentEvents is the framing of most formats.
var serverSentEvents = framing{contentType: "text/event-stream", read: readServerSent, append: appendServerSent}

func readServerSent(in *bufio.Reader) (e *Event, frame []byte, err error) {
	f, err := sse.Read(in)
	if f.Data != nil {
		return new(NewEvent(f.Name, f.Data)), f.Raw, err
	}
	// Gemini reports an error in the middle of a stream as bare JSON.
	if bare := NewEvent("", f.Raw); reportsError(bare.decoded) {
		bare.Exception = true
		return &bare, f.Raw, err
	}
	return nil, f.Raw, err
}

func appendServerSent(out []byte, e Event) []byte {
	if e.Exception {
		return append(append(out, bytes.TrimSpace(e.Data)...), "\n\n"...)
	}
	if e.Name != "" {
		out = append(out, "event: "+e.Name+"\n"...)
	}
	for line := range bytes.SplitSeq(e.Data, []byte("\n")) {
		out = append(append(out, "data: "...), line...)
		out = append(out, '\n')
	}
	return append(out, '\n')
}

// byIndex collects the parts of an answer, such as its choices or blocks, that events address by number.
type byIndex map[int]object

// at returns the part with this number, and makes it if need be.
func (parts byIndex) at(index int) object {
	if parts[index] == nil {
		parts[index] = object{}
	}
	return parts[index]
}

func (parts byIndex) inOrder() []object {
	ordered := make([]object, 0, len(parts))
	for _, index := range slices.Sorted(maps.Keys(parts)) {
		ordered = append(ordered, parts[index])
	}
	return ordered
}

// extendBlock adds a delta to a block. Texts grow at any depth, and citations are collected.
func extendBlock(block, delta object) {
	for key, v := range delta {
		switch more, isText := v.(string); {
		case isText:
			extend(block, key, more)
		case key == "citation":
			block["citations"] = append(slices.Clip(value.AsList(block["citations"])), v)
		case value.AsObject(v) != nil:
			block[key] = with(value.AsObject(block[key]), nil)
			extendBlock(value.AsObject(block[key]), value.AsObject(v))
		default:
			merge(block, object{key: v}, true)
		}
	}
}
