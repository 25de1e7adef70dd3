package chat

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/internal/value"
)

// storedHistoryFields are the fields by which a Responses request points at a history that the server keeps.
var storedHistoryFields = []string{"previous_response_id", "conversation"}

// Memory mirrors the history that a Responses server keeps. A request that points at that history hides most of what
// the model is given, so [Memory.Expand] writes it out.
//
// The zero value is ready to use. It is not safe for concurrent use.
type Memory struct {
	histories map[string]storedHistory // by the id of a response or a conversation
	items     map[string]storedHistory // each with one item, by its id
	madeIDs   int
}

// storedHistory is what an id stands for.
type storedHistory struct {
	items []any
	// origin holds the field that names an earlier part, which the provider has and Baton never saw.
	origin object
	// local says that the provider does not have this history, so a request must spell it out.
	local bool
}

// StoredHistory returns the field by which the request points at a history that Baton never saw, or "".
func (r *Request) StoredHistory() string {
	if key := keyOf(r.Settings, storedHistoryFields...); r.Format == Responses && r.Settings[key] != nil {
		return key
	}
	return ""
}

// PointsAtStoredHistory reports whether a logged request goes on from messages that only its provider holds. The
// response, which may be nil, repeats that.
func (f *Format) PointsAtStoredHistory(request, response map[string]any) bool {
	pointsBack := func(body object) bool { return !value.Blank(value.FirstField(body, storedHistoryFields...)) }
	switch f {
	case Responses:
		return pointsBack(request) || pointsBack(response)
	case GenerateContent:
		return value.FirstField(request, "cachedContent", "cached_content") != nil
	}
	return value.AsObject(request["thread"])["previous_message_id"] != nil
}

// LacksHistory reports whether messages hold a reference to an item that the provider stores, or a summary in place
// of the model's earlier turns.
func LacksHistory(messages []Message) bool {
	hasEarlierTurn := false
	for _, m := range messages {
		kind, _, _ := strings.Cut(m.Text, " ")
		if m.Role == Other && (kind == "item_reference" || kind == "compaction" && !hasEarlierTurn) {
			return true
		}
		hasEarlierTurn = hasEarlierTurn || m.IsModels()
	}
	return false
}

// Expand puts into r.Messages the items that previous_response_id, conversation and item references stand for. The
// request is still sent on as the agent wrote it, unless it is edited or the provider lacks that history. An id that
// Memory does not know becomes one of r's settings.
//
// Expand returns the function that remembers the response to r, with r as it is before any edit. That function is
// told whether the provider gave the response, in this run or in a recorded one.
func (m *Memory) Expand(r *Request) (remember func(body []byte, fromProvider bool)) {
	if r.Format != Responses {
		return func([]byte, bool) {}
	}
	previous := value.AsString(r.body["previous_response_id"])
	named := r.body["conversation"]
	conversation := cmp.Or(value.AsString(named), value.AsString(value.AsObject(named)["id"]))
	history, isKnown := m.histories[cmp.Or(previous, conversation)]
	switch {
	case isKnown:
	case previous != "":
		history.origin = object{"previous_response_id": previous}
	case conversation != "":
		history.origin = object{"conversation": conversation}
	}
	history = m.withInput(history, r.body["input"])

	r.Settings = with(r.Settings, history.origin)
	r.body = with(without(r.body, storedHistoryFields...), history.origin)
	r.body["input"] = deepCopy(history.items)
	r.edited = history.local
	r.readHistory()

	return func(body []byte, fromProvider bool) {
		response, _ := parseObject(body) // The caller has read it.
		output := value.AsList(response["output"])
		history.items = slices.Concat(history.items, output)
		// After an edit, the provider's copy is no longer the history that the agent means.
		history.local = !fromProvider || r.edited
		m.store(value.AsString(response["id"]), history)
		m.store(conversation, history)
		for _, item := range value.Objects(output) {
			m.items[value.AsString(item["id"])] = storedHistory{items: []any{item}, local: history.local}
		}
	}
}

// withInput returns a history with a request's input after it, and with whole items in place of references.
func (m *Memory) withInput(history storedHistory, input any) storedHistory {
	history.items = slices.Clip(history.items)
	if plain, isText := input.(string); isText {
		input = []any{object{"role": "user", "content": plain}}
	}
	for _, item := range value.AsList(input) {
		referred, isKnown := m.items[value.AsString(value.AsObject(item)["id"])]
		if isKnown && value.AsObject(item)["type"] == "item_reference" {
			item = referred.items[0]
			history.local = history.local || referred.local
		}
		history.items = append(history.items, item)
	}
	return history
}

func (m *Memory) store(id string, history storedHistory) {
	if m.histories == nil {
		m.histories = map[string]storedHistory{}
		m.items = map[string]storedHistory{}
	}
	if id != "" {
		m.histories[id] = history
	}
}

// deepCopy keeps what is remembered apart from the request, which [Request.Rewrite] edits in place.
func deepCopy(v any) any {
	copied, _ := value.ParseJSON(value.JSON(v)) // ParseJSON reads whatever JSON wrote.
	return copied
}

// conversationCall is a request to the API for stored conversations.
type conversationCall struct {
	// action is the method and the kind of target, as in "POST items".
	action       string
	conversation string
	item         string
}

func conversationCallOf(r *http.Request) conversationCall {
	steps := strings.Split(strings.Trim(r.URL.Path, "/"), "/")
	start := slices.Index(steps, "conversations")
	if start < 0 || len(steps) > start+4 {
		return conversationCall{}
	}
	target := []string{"conversations", "conversation", "items", "item"}[len(steps)-start-1]
	steps = append(steps[start:], "", "", "")
	return conversationCall{action: r.Method + " " + target, conversation: steps[1], item: steps[3]}
}

// Observe takes note of a successful request that creates a stored conversation or changes its items. Any other
// request is ignored.
func (m *Memory) Observe(r *http.Request, requestBody, responseBody []byte) {
	call := conversationCallOf(r)
	if call.action == "" {
		return
	}
	request, _ := parseObject(requestBody) // A body that cannot be read has no items.
	response, _ := parseObject(responseBody)
	history, isKnown := m.histories[call.conversation]
	if !isKnown {
		history.origin = object{"conversation": call.conversation}
	}
	switch call.action {
	case "POST conversations":
		m.store(value.AsString(response["id"]), storedHistory{items: value.AsList(request["items"])})
	case "POST items":
		// These are the request's items, with the ids that the server gave them.
		added := value.AsList(response["data"])
		if len(added) == 0 {
			added = value.AsList(request["items"])
		}
		history.items = slices.Concat(history.items, added)
		m.store(call.conversation, history)
	case "DELETE item":
		isDeleted := func(item any) bool { return value.AsObject(item)["id"] == call.item }
		history.items = slices.DeleteFunc(slices.Clone(history.items), isDeleted)
		m.store(call.conversation, history)
	}
}

// Answer stands in for the API for stored conversations, as a scripted model needs. It returns nil for any other
// request.
func (m *Memory) Answer(r *http.Request, requestBody []byte) []byte {
	call := conversationCallOf(r)
	request, _ := parseObject(requestBody) // A body that cannot be read has no items.
	answer := object{
		"id": call.conversation, "object": "conversation", "created_at": scriptedTime,
		"metadata": with(value.AsObject(request["metadata"]), nil),
	}
	switch call.action {
	case "POST conversations":
		call.conversation = m.newID("conv")
		answer["id"] = call.conversation
	case "POST items":
		answer = itemList(m.withIDs(value.AsList(request["items"])), false)
	case "GET items":
		answer = m.listItems(call.conversation, r)
	case "DELETE conversation":
		answer = object{"id": call.conversation, "object": "conversation.deleted", "deleted": true}
	case "GET conversation", "POST conversation", "DELETE item":
	default:
		return nil
	}
	body := value.JSON(answer)
	m.Observe(r, requestBody, body)
	if history, isKnown := m.histories[call.conversation]; isKnown {
		history.local = true
		m.store(call.conversation, history)
	}
	return body
}

func (m *Memory) newID(prefix string) string {
	m.madeIDs++
	return fmt.Sprintf("%s_scripted_%d", prefix, m.madeIDs)
}

// withIDs returns items as a server stores them: each has an id and a type, and a message's content is a list.
func (m *Memory) withIDs(items []any) (stored []any) {
	for _, item := range value.Objects(items) {
		item = with(object{"type": "message"}, item)
		if item["id"] == nil {
			item["id"] = m.newID("item")
		}
		if content, isText := item["content"].(string); isText {
			kind := "input_text"
			if item["role"] == "assistant" {
				kind = "output_text"
			}
			item["content"] = []any{object{"type": kind, "text": content}}
		}
		stored = append(stored, item)
	}
	return stored
}

// listItems returns one page of a conversation. As at OpenAI, the newest item comes first unless the query says
// otherwise.
func (m *Memory) listItems(conversation string, r *http.Request) object {
	history, isKnown := m.histories[conversation]
	if isKnown {
		history.items = m.withIDs(history.items)
		m.store(conversation, history)
	}
	items, query := slices.Clone(history.items), r.URL.Query()
	if query.Get("order") != "asc" {
		slices.Reverse(items)
	}
	after := slices.IndexFunc(items, func(item any) bool { return value.AsObject(item)["id"] == query.Get("after") })
	items = items[after+1:]
	limit, err := strconv.Atoi(query.Get("limit"))
	if err != nil || limit < 1 {
		limit = 20
	}
	return itemList(items[:min(limit, len(items))], len(items) > limit)
}

func itemList(items []any, hasMore bool) object {
	page := object{"object": "list", "data": items, "has_more": hasMore}
	if len(items) > 0 {
		page["first_id"] = value.AsObject(items[0])["id"]
		page["last_id"] = value.AsObject(items[len(items)-1])["id"]
	}
	return page
}
