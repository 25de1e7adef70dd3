package gateway

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var loopbackAddress = value.Pattern(`127\.0\.0\.1:\d+`)

// maskedKey is a key with a marker in place of each volatile value.
type maskedKey struct {
	requestKey
	// values lists what stood at the markers, in order.
	values []string
	// uuids numbers the UUIDs in order of appearance.
	uuids map[string]int
}

func (n *normalizer) masked(key requestKey) *maskedKey {
	m := &maskedKey{requestKey: requestKey{n.withoutSecrets(key.head), n.withoutFieldSecrets(key.messages)}}
	mask, h := func(text string) string { return n.mask(m, text) }, &m.head
	for _, text := range []*string{&h.agent, &h.target, &h.format, &h.model, &h.settings, &h.tools} {
		*text = mask(*text)
	}
	editMessages(m.messages, mask)
	return m
}

// digest leaves out the agent's name. No model sees it, and an app's agents have none at first.
func (m *maskedKey) digest() [sha256.Size]byte {
	hash, buffer := sha256.New(), []byte{}
	write := func(texts ...string) {
		for _, text := range texts {
			buffer = append(binary.AppendUvarint(buffer[:0], uint64(len(text))), text...)
			hash.Write(buffer)
		}
	}
	write(m.head.target, m.head.format, m.head.model, m.head.settings, m.head.tools)
	for _, message := range m.messages {
		write(string(message.role), message.tool, message.call, strconv.FormatBool(message.failed), message.text)
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

// span is the place of a volatile value in a text.
type span struct {
	start, end int
	// marker is empty for a UUID, whose marker is numbered.
	marker string
}

// mask returns text with markers in place of its volatile values, and adds those values to m.
func (n *normalizer) mask(m *maskedKey, text string) string {
	spans := n.volatileIn(text)
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, s := range spans {
		found := text[s.start:s.end]
		m.values = append(m.values, found)
		out.WriteString(text[done:s.start])
		if s.marker == "" {
			s.marker = m.uuidMarker(found)
		}
		out.WriteString(s.marker)
		done = s.end
	}
	out.WriteString(text[done:])
	return n.oneCopyOf(out.String())
}

// volatileSpans returns the places of the volatile values in a text, in order. Every pattern is tried on the text as
// it is, and places that overlap are joined. So a user's mask can only loosen a match: one for the date does not
// leave the time of a timestamp behind.
func (n *normalizer) volatileSpans(text string) []span {
	var spans []span
	for start, stamp := range naming.Stamps(text) {
		switch {
		case n.c.Stable != nil && n.c.Stable(stamp):
		case naming.IsUUID(stamp):
			spans = append(spans, span{start, start + len(stamp), ""})
		default:
			spans = append(spans, span{start, start + len(stamp), "<time>"})
		}
	}
	for _, at := range loopbackAddress().FindAllStringIndex(text, -1) {
		spans = append(spans, span{at[0], at[1], "<address>"})
	}
	for _, at := range chat.MachineFacts(text) {
		spans = append(spans, span{at[0], at[1], "<masked>"})
	}
	for _, pattern := range n.gateway.opts.Masks {
		for _, at := range pattern.FindAllStringIndex(text, -1) {
			if at[0] < at[1] {
				spans = append(spans, span{at[0], at[1], "<masked>"})
			}
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })

	var joined []span
	for _, s := range spans {
		last := len(joined) - 1
		switch {
		case last < 0 || s.start >= joined[last].end:
			joined = append(joined, s)
		case s.end > joined[last].end:
			joined[last] = span{joined[last].start, s.end, "<masked>"}
		}
	}
	return joined
}

// uuidMarker numbers UUIDs, so that it counts which are equal. Timestamps get no number, as two may be equal by chance.
func (m *maskedKey) uuidMarker(uuid string) string {
	if m.uuids == nil {
		m.uuids = map[string]int{}
	}
	if m.uuids[uuid] == 0 {
		m.uuids[uuid] = len(m.uuids) + 1
	}
	return fmt.Sprintf("<uuid %d>", m.uuids[uuid])
}
