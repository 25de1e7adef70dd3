package watch

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

// handoffOf returns a request as a handoff: its messages, and each expected value that they hold.
func (w *Watcher) handoffOf(messages []chat.Message) any {
	said := transcript(messages)
	handoff := map[string]any{project.Transcript: said}
	for name, want := range w.Values {
		items, isList := want.([]any)
		if !isList {
			items = []any{want}
		}
		found := slices.DeleteFunc(slices.Clone(items), func(item any) bool { return !w.holds(said, name, item) })
		switch {
		case len(found) == 0:
		case isList:
			handoff[name] = found
		default:
			handoff[name] = want
		}
	}
	return handoff
}

// holds finds a value as a whole token. An amount that happens to equal a numeric id is not that id.
func (w *Watcher) holds(said any, name string, item any) bool {
	_, places := value.RemoveIDs(said, []string{value.Text(item)}, w.IDFields...)
	return len(places) > 0 || !slices.Contains(w.IDFields, name) && slices.Contains(scalars(said), value.Text(item))
}

// transcript returns messages as a value that reads well in a golden.
func transcript(messages []chat.Message) []any {
	list := make([]any, len(messages))
	for i, m := range messages {
		item := map[string]any{"role": string(m.Role), "content": m.Content()}
		if m.Tool != "" {
			item["tool"] = m.Tool
		}
		list[i] = item
	}
	return list
}

// reply returns what the receiver said last, passing over a turn that only hands control on.
func (w *Watcher) reply() any {
	for _, t := range slices.Backward(w.turns) {
		if t.agent != w.Contract.To.Text || t.response == nil {
			continue
		}
		if i := slices.IndexFunc(t.calls, w.isReply); i >= 0 {
			return t.calls[i].Content()
		}
		if said := spoken(t.response.Text()); said != "" {
			return chat.Message{Text: said}.Content()
		}
		for _, c := range t.calls {
			if w.isEvidence(c) && !w.asks(c) {
				return nil
			}
			if args := c.Content(); !value.Blank(args) {
				return args
			}
		}
	}
	return nil
}

// spoken returns a model's text less a Markdown fence, and less the reasoning of the plain-text protocol.
func spoken(text string) string {
	if _, answer, found := strings.Cut(text, "Final Answer:"); found {
		text = answer
	}
	text = strings.TrimSpace(text)
	if inner, fenced := strings.CutSuffix(text, "```"); fenced && strings.HasPrefix(inner, "```") {
		_, text, _ = strings.Cut(inner, "\n")
	}
	return text
}
