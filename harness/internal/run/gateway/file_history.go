package gateway

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/baton/harness/internal/observe/chat"
)

// The ways in which a call refers to an earlier one.
const (
	sameAsCall     = `"same as call %d"`
	messagesOfCall = "call %d, messages %d to %d"
	messageOfCall  = "call %d, message %d"
)

// maxMessages is the most messages that one recorded request may stand for.
const maxMessages = 100_000

// fileMessage is one message, or a reference to several. It holds its text in whichever of three forms gives the best
// diff: Text, Lines or JSON.
type fileMessage struct {
	// Repeats stands for a run of an earlier call's messages. What that call's answer says counts on from its request.
	Repeats string    `json:"repeats,omitzero"`
	Role    chat.Role `json:"role,omitzero"`
	Tool    string    `json:"tool,omitzero"`
	Call    string    `json:"call,omitzero"`
	Failed  bool      `json:"failed,omitzero"`
	// Edits names an earlier message, of which this one keeps so many first and last lines. Lines stands between them.
	Edits      string         `json:"edits,omitzero"`
	KeepsFirst int            `json:"keeps_first,omitzero"`
	KeepsLast  int            `json:"keeps_last,omitzero"`
	Text       string         `json:"text,omitzero"`
	Lines      []string       `json:"lines,omitempty"`
	JSON       jsontext.Value `json:"json,omitzero"`
}

// history is the calls of a recording so far, to which the next one may refer.
type history struct {
	heads []head
	// transcripts holds the messages of each call, followed by those of its answer.
	transcripts [][]message
	// places gives the call and the index at which a message last stood. It is kept only while encoding.
	places map[message][2]int
}

func (h *history) add(e *exchange) {
	h.heads = append(h.heads, e.key.head)
	h.transcripts = append(h.transcripts, slices.Concat(e.key.messages, e.says))
}

// encode returns what a call adds to those before it, and then adds the call to the history.
func (h *history) encode(e *exchange) (settings, tools jsontext.Value, messages []fileMessage) {
	settings = h.encodeField(e.key.head, func(of head) string { return of.settings })
	tools = h.encodeField(e.key.head, func(of head) string { return of.tools })
	for at := 0; at < len(e.key.messages); {
		encoded, count := h.encodeFrom(e.key, at)
		messages = append(messages, encoded)
		at += count
	}

	h.add(e)
	if h.places == nil {
		h.places = map[message][2]int{}
	}
	latest := len(h.transcripts) - 1
	for i, m := range slices.Backward(h.transcripts[latest]) {
		h.places[m] = [2]int{latest, i}
	}
	return settings, tools, messages
}

func (h *history) encodeField(now head, field func(head) string) jsontext.Value {
	if field(now) == "" {
		return nil
	}
	if i := slices.IndexFunc(h.heads, func(earlier head) bool { return field(earlier) == field(now) }); i >= 0 {
		return fmt.Appendf(nil, sameAsCall, i+1)
	}
	return jsontext.Value(field(now))
}

// encodeFrom returns the entry for a key's messages from an index on, and how many of them it stands for.
func (h *history) encodeFrom(key requestKey, at int) (encoded fileMessage, count int) {
	m := key.messages[at]
	if place, isKnown := h.places[m]; isKnown {
		call, first := place[0], place[1]
		count = commonPrefix(key.messages[at:], h.transcripts[call][first:])
		return fileMessage{Repeats: fmt.Sprintf(messagesOfCall, call+1, first+1, first+count)}, count
	}
	encoded = encodeMessage(m)
	// A prompt with the time in it, or a scratchpad that grows, differs from the agent's last one in only a few lines.
	for call, earlier := range slices.Backward(h.heads) {
		if earlier.agent == key.head.agent && earlier.target == "" && at < len(h.transcripts[call]) {
			encoded.shorten(h.transcripts[call][at].text, fmt.Sprintf(messageOfCall, call+1, at+1))
			break
		}
	}
	return encoded, 1
}

// shorten leaves out the first and last lines that m shares with an earlier message, if that saves much.
func (m *fileMessage) shorten(earlier, name string) {
	const fewestSaved = 5
	old := strings.Split(earlier, "\n")
	first := commonPrefix(m.Lines, old)
	last := 0
	for last < min(len(m.Lines), len(old))-first && m.Lines[len(m.Lines)-1-last] == old[len(old)-1-last] {
		last++
	}
	if first+last >= fewestSaved {
		m.Edits, m.KeepsFirst, m.KeepsLast = name, first, last
		m.Lines = m.Lines[first : len(m.Lines)-last]
	}
}

func commonPrefix[T comparable](a, b []T) (length int) {
	for length < len(a) && length < len(b) && a[length] == b[length] {
		length++
	}
	return length
}

func encodeMessage(m message) fileMessage {
	out := fileMessage{Role: m.role, Tool: m.tool, Call: m.call, Failed: m.failed}
	isStructured := strings.HasPrefix(m.text, "{") || strings.HasPrefix(m.text, "[")
	switch {
	case isStructured && compact(jsontext.Value(m.text)) == m.text:
		out.JSON = jsontext.Value(m.text)
	case strings.Contains(m.text, "\n"):
		out.Lines = strings.Split(m.text, "\n")
	default:
		out.Text = m.text
	}
	return out
}

var errBadReference = errors.New("refers to something that no earlier call has")

// decode is the reverse of encode. Its error completes a sentence about the call.
func (h *history) decode(c fileCall) (e *exchange, err error) {
	e = &exchange{}
	if e.key, err = h.decodeHead(c); err != nil {
		return nil, err
	}
	if e.key.messages, err = h.decodeMessages(e.key.messages, c.Messages); err != nil {
		return nil, err
	}
	if e.says, err = h.decodeMessages(nil, c.Says); err != nil {
		return nil, err
	}
	h.add(e)
	return e, nil
}

// decodeHead returns a call's key with only the messages that it continues.
func (h *history) decodeHead(c fileCall) (requestKey, error) {
	switch {
	case c.Continues < 0 || c.Continues > len(h.heads):
		return requestKey{}, errors.New("continues no earlier call")
	case c.Continues > 0:
		return requestKey{h.heads[c.Continues-1], slices.Clone(h.transcripts[c.Continues-1])}, nil
	}
	settings, err := h.decodeField(c.Settings, func(of head) string { return of.settings })
	if err != nil {
		return requestKey{}, err
	}
	tools, err := h.decodeField(c.Tools, func(of head) string { return of.tools })
	decoded := head{
		agent: c.Agent, target: c.Request, format: c.Format, model: c.Model, settings: settings, tools: tools,
	}
	return requestKey{head: decoded}, err
}

func (h *history) decodeField(encoded jsontext.Value, field func(head) string) (string, error) {
	if encoded.Kind() != '"' {
		return compact(encoded), nil
	}
	var call int
	if _, err := fmt.Sscanf(string(encoded), sameAsCall, &call); err != nil || call < 1 || call > len(h.heads) {
		return "", errBadReference
	}
	return field(h.heads[call-1]), nil
}

func (h *history) decodeMessages(messages []message, encoded []fileMessage) ([]message, error) {
	for _, m := range encoded {
		decoded, err := h.decodeMessage(m)
		if err != nil {
			return nil, err
		}
		messages = append(messages, decoded...)
		if len(messages) > maxMessages {
			return nil, fmt.Errorf("has more than %d messages", maxMessages)
		}
	}
	return messages, nil
}

func (h *history) decodeMessage(m fileMessage) ([]message, error) {
	var call, first, last int
	if m.Repeats != "" {
		_, _ = fmt.Sscanf(m.Repeats, messagesOfCall, &call, &first, &last) // What it cannot read stays 0.
		return h.slice(call, first, last)
	}
	if m.Edits != "" {
		_, _ = fmt.Sscanf(m.Edits, messageOfCall, &call, &first)
		edited, err := h.slice(call, first, first)
		if err != nil {
			return nil, err
		}
		old := strings.Split(edited[0].text, "\n")
		if m.KeepsFirst < 0 || m.KeepsLast < 0 || m.KeepsFirst > len(old)-m.KeepsLast {
			return nil, errBadReference
		}
		m.Lines = slices.Concat(old[:m.KeepsFirst], m.Lines, old[len(old)-m.KeepsLast:])
	}
	text := m.Text + strings.Join(m.Lines, "\n") + compact(m.JSON)
	return []message{{role: m.Role, tool: m.Tool, call: m.Call, text: text, failed: m.Failed}}, nil
}

// slice returns some messages of an earlier call. All three numbers are counted from 1.
func (h *history) slice(call, first, last int) ([]message, error) {
	if call < 1 || call > len(h.transcripts) || first < 1 || last < first || last > len(h.transcripts[call-1]) {
		return nil, errBadReference
	}
	return h.transcripts[call-1][first-1 : last], nil
}
