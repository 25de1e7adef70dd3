package chat

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/baton/internal/value"
)

// Memory stands in for the history that a Responses server keeps. A request that points at that
// history hides most of what the model is given, so [Memory.Expand] writes it out.
//
// The zero value is ready to use. It is not safe for concurrent use.
type Memory struct {
	histories map[string][]any // by response or conversation id
	items     map[string]any   // by item id
}

// Expand replaces previous_response_id, conversation and item references by the items that they
// stand for. It returns the function that remembers the response to r, as r is before any rewrite.
func (m *Memory) Expand(r *Request) (remember func(body []byte), err error) {
	if r.Format != Responses {
		return func([]byte) {}, nil
	}
	previous := text(r.body["previous_response_id"])
	thread := cmp.Or(text(r.body["conversation"]), text(child(r.body["conversation"])["id"]))
	earlier, known := m.histories[cmp.Or(previous, thread)]
	if previous != "" && !known {
		return nil, fmt.Errorf("previous_response_id %q names no response of this case", previous)
	}
	history, referred := m.resolve(r.body["input"])
	history = slices.Concat(earlier, history)
	if previous != "" || thread != "" || referred {
		delete(r.body, "previous_response_id")
		delete(r.body, "conversation")
		r.setHistory(deepCopy(history))
	} else {
		history = list(deepCopy(history))
	}
	return func(body []byte) { m.remember(history, thread, body) }, nil
}

// resolve returns a request's input as a list of whole items, and whether any was a reference.
func (m *Memory) resolve(input any) (items []any, referred bool) {
	if plain, ok := input.(string); ok {
		return []any{object{"role": "user", "content": plain}}, false
	}
	for _, item := range list(input) {
		if whole := m.items[text(child(item)["id"])]; whole != nil && child(item)["type"] == "item_reference" {
			item, referred = whole, true
		}
		items = append(items, item)
	}
	return items, referred
}

func (m *Memory) remember(history []any, thread string, body []byte) {
	whole, err := parseObject(body)
	if err != nil {
		return
	}
	if m.histories == nil {
		m.histories, m.items = map[string][]any{}, map[string]any{}
	}
	for _, item := range objects(whole["output"]) {
		m.items[text(item["id"])] = item
	}
	for _, id := range []string{text(whole["id"]), thread} {
		if id != "" {
			m.histories[id] = slices.Concat(history, list(whole["output"]))
		}
	}
}

// deepCopy keeps what is remembered apart from the request, which [Request.Rewrite] edits in place.
func deepCopy(v any) any {
	copied, _ := value.ParseJSON(value.JSON(v)) // what JSON wrote, ParseJSON reads
	return copied
}
