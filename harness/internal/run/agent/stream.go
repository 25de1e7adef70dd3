package agent

import (
	"bytes"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/sse"
	"example.com/baton/internal/value"
)

// readStream finds the reply in a stream of server-sent events. Where the stream gives a text in pieces,
// that is the whole text, unless a record follows it. Otherwise it is the last event that holds JSON.
// Paths are looked up in all the events together.
func readStream(stream []byte) outcome {
	stream = bytes.ToValidUTF8(stream, []byte("\uFFFD"))
	var out outcome
	var all joinedEvents
	for _, e := range sse.Events(stream) {
		data := string(e.Data)
		v, err := value.ParseJSON(e.Data)
		switch {
		case e.Name == "error":
			out.Crash = "sent the error event " + value.Short(data)
		case data == "[DONE]":
		case err == nil && !value.IsLeaf(v):
			all.add(e.Name, v)
		case err == nil && value.TypeOf(v) == "string":
			all.addText(e.Name, value.Text(v))
		case e.Name != "done" && e.Name != "end" && e.Name != "ping":
			all.addText(e.Name, data)
		}
	}
	out.value, out.response = all.last, all.merged()
	if text, isInPieces := all.longestText(); isInPieces && !isRecord(all.last) {
		out.value = read([]byte(text)).value
	}
	out.Shown = strings.TrimSpace(string(stream)) + all.wholeTexts()
	return out
}

// protocolWords name the fields with which a server describes its stream, and not its answer.
var protocolWords = naming.SetOf(`type event id object created model choices done final finish finished stop reason
	usage tokens index thread session conversation message run context status metadata`)

// isRecord reports whether an event holds data of the agent's own, as a handoff does.
func isRecord(event any) bool {
	fields, _ := event.(map[string]any)
	for name := range fields {
		isOwn := func(word string) bool { return !protocolWords[word] }
		if !pieceFields[name] && slices.ContainsFunc(naming.Words(name), isOwn) {
			return true
		}
	}
	return false
}

// joinedEvents puts the events of a stream together.
type joinedEvents struct {
	last   any // the last event that held JSON
	fields any // the latest value of each field that is no streamed text
	texts  []*streamedText
}

// A streamedText is the pieces that one kind of event has given in one place.
type streamedText struct {
	kind   string
	at     value.Loc // nil for an event that is only text
	text   strings.Builder
	pieces int
}

// pieceFields are the names under which servers send the next piece of a text.
var pieceFields = naming.SetOf("delta text_delta textDelta token chunk text content answer")

func (j *joinedEvents) add(name string, event any) {
	j.last = event
	kind := name + " " + value.Text(value.Loc{"type"}.In(event))
	value.Walk(event, func(at value.Loc, v any) bool {
		text, isText := v.(string)
		switch {
		case isText && pieceFields[at.Field()]:
			j.textAt(kind, at).add(text)
		case value.IsLeaf(v) && v != nil:
			j.fields = value.Set(j.fields, at, v)
		}
		return true
	})
}

func (j *joinedEvents) addText(name, piece string) { j.textAt(name, nil).add(piece) }

// maxStreamedTexts bounds the search in textAt. The pieces of any further text are left out.
const maxStreamedTexts = 100

func (j *joinedEvents) textAt(kind string, at value.Loc) *streamedText {
	for _, t := range j.texts {
		if t.kind == kind && len(t.at) == len(at) && at.Within(t.at) {
			return t
		}
	}
	t := &streamedText{kind: kind, at: append(value.Loc(nil), at...)}
	if len(j.texts) < maxStreamedTexts {
		j.texts = append(j.texts, t)
	}
	return t
}

// add appends a piece. Some servers send all the text so far in each event, and that replaces what came before.
func (t *streamedText) add(piece string) {
	if len(piece) > t.text.Len() && strings.HasPrefix(piece, t.text.String()) {
		t.text.Reset()
	}
	t.text.WriteString(piece)
	t.pieces++
}

// longestText returns the longest of the texts that came in several pieces or outside JSON.
func (j *joinedEvents) longestText() (text string, found bool) {
	for _, t := range j.texts {
		if (t.pieces > 1 || j.last == nil) && t.text.Len() > len(text) {
			text, found = t.text.String(), true
		}
	}
	return text, found
}

// wholeTexts returns each text on a line of its own.
func (j *joinedEvents) wholeTexts() (lines string) {
	for _, t := range j.texts {
		lines += "\n" + t.text.String()
	}
	return lines
}

// merged returns all the events as one value.
func (j *joinedEvents) merged() any {
	merged := j.fields
	for _, t := range j.texts {
		if t.at != nil {
			merged = value.Set(merged, t.at, t.text.String())
		}
	}
	return merged
}
