package gateway

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// A piece is a part of a request as a change names it. Its label holds no call's number, which differs by case.
type piece struct {
	label, text string
	// role and tool are set for a message.
	role chat.Role
	tool string
}

// pieces returns the parts of a key, with one for each tool.
func (key *maskedKey) pieces() []piece {
	h := key.head
	pieces := []piece{
		{label: "the agent", text: h.agent}, {label: "the path", text: h.target}, {label: "the format", text: h.format},
		{label: "the model", text: h.model}, {label: "the settings", text: h.settings},
	}
	tools := key.tools()
	if tools == nil && h.tools != "" { // A mask has broken the JSON.
		pieces = append(pieces, piece{label: "the tools", text: h.tools})
	}
	for _, tool := range tools {
		pieces = append(pieces, piece{label: "the tool " + tool.Name, text: string(value.JSON(tool))})
	}
	for _, m := range key.messages {
		if m.failed {
			m.text = "failed: " + m.text
		}
		pieces = append(pieces, piece{m.label(), m.text, m.role, m.tool})
	}
	return pieces
}

// changesBetween lines up the pieces of a recorded request and of today's by their labels, and lists those that differ.
func changesBetween(agent string, then, now *maskedKey) (changes []trace.Change) {
	want, got := then.pieces(), now.pieces()
	for len(want) > 0 || len(got) > 0 {
		switch {
		case len(want) > 0 && len(got) > 0 && want[0] == got[0]:
			want, got = want[1:], got[1:]
		case len(want) == 0 || startsWithExtra(got, want):
			added := value.Difference{Change: "added", Got: excerpt(got[0].text, 0)}
			changes = append(changes, got[0].change(agent, added))
			got = got[1:]
		case len(got) == 0 || want[0].label != got[0].label || startsWithExtra(want, got):
			gone := value.Difference{Change: "removed", Want: excerpt(want[0].text, 0)}
			changes = append(changes, want[0].change(agent, gone))
			want = want[1:]
		default:
			at := commonPrefix([]byte(want[0].text), []byte(got[0].text))
			was, is := excerpt(want[0].text, at), excerpt(got[0].text, at)
			changes = append(changes, want[0].change(agent, value.Difference{Change: "changed", Want: was, Got: is}))
			want, got = want[1:], got[1:]
		}
	}
	if changes == nil {
		return []trace.Change{{What: "the history of " + agent + " pairs its calls and results in another way"}}
	}
	return changes
}

var changeWords = map[string]string{"changed": "changed", "added": "is new", "removed": "is gone"}

func (p piece) change(agent string, d value.Difference) trace.Change {
	d.Path = p.label
	change := trace.Change{Diff: []value.Difference{d}, InPrompt: p.role == chat.System}
	switch {
	case p.role == "" || p.role == chat.System:
		change.What = p.label + " of " + agent + " " + changeWords[d.Change]
	case p.role == chat.Result && d.Change == "changed": // It is one change, however many agents see it.
		change.What, change.InResult, change.Tool = p.label+" changed", true, p.tool
	default: // One edit, as of a handoff's filter, may touch any number of messages.
		change.What = "the messages to " + agent + " changed"
		// A tool that is called in text has its result in an ordinary message.
		change.InResult = d.Change == "changed" && strings.Contains(p.text, chat.Observation)
	}
	return change
}

// startsWithExtra reports whether the first part of longer is one that shorter lacks, and not one that it has changed.
func startsWithExtra(longer, shorter []piece) bool {
	if len(longer) == 0 {
		return false
	}
	return !slices.ContainsFunc(shorter, func(p piece) bool { return p.label == longer[0].label }) ||
		len(longer) > len(shorter) && (longer[0].label != shorter[0].label || slices.Contains(longer, shorter[0]))
}

// excerpt returns the words around a place in a long text. It cuts between words, so that a secret
// stays whole and can be redacted.
func excerpt(text string, at int) string {
	const before, after, breaks = 40, 80, " \n\","
	start, end := 0, len(text)
	if at > before {
		start = strings.LastIndexAny(text[:at-before], breaks) + 1
	}
	if rest := min(at+after, end); strings.ContainsAny(text[rest:], breaks) {
		end = rest + strings.IndexAny(text[rest:], breaks)
	}
	return strings.Repeat("…", min(start, 1)) + text[start:end] + strings.Repeat("…", min(len(text)-end, 1))
}
