package discover

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/prose/claims"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// ID is an id that a receiver uses in its calls, and that it got from the sender or from the user.
type ID struct {
	// Name is a plain name, which is usually that of the tool's parameter.
	Name   string
	Values []any
	// Alias is another word by which the user called it, or "".
	Alias string
	// Crossed is false for an id that the user gave only after the handoff.
	Crossed bool
}

// Value returns the id's value as a scenario gives it: one value, or a list of several.
func (id ID) Value() any {
	if len(id.Values) == 1 {
		return id.Values[0]
	}
	return id.Values
}

// Handoff is one handoff in a trace.
type Handoff struct {
	Events []trace.Event
	To     string
	// Given is the event with which the receiver's work begins.
	Given int
	// Turns is what the user said.
	Turns []string
}

// Calls returns the calls that the receiver makes from the handoff on.
func (h Handoff) Calls() (calls []*trace.Call) {
	for _, e := range h.Events[h.Given:] {
		if e.Call != nil && e.Agent == h.To && !e.Staged {
			calls = append(calls, e.Call)
		}
	}
	return calls
}

// An argument is one text or number that the receiver put into a call.
type argument struct {
	call  *trace.Call
	field string
	value any
}

// IDs returns the ids of a handoff, in the order of their first use. An id is a value that a call of the
// receiver takes from what crossed or from a later turn, and that its parameter or its form marks as one.
// A value that the receiver found by itself is none, even if an equal one crossed.
// It errs toward missing an id, and then no removal case tests that one.
func IDs(h Handoff) (ids []ID) {
	crossed := h.crossed()
	arguments := argumentsOf(h.Calls())
	var seen []string
	for _, first := range arguments {
		text := value.Text(first.value)
		if slices.Contains(seen, text) {
			continue
		}
		seen = append(seen, text)
		uses := slices.DeleteFunc(slices.Clone(arguments), func(a argument) bool { return value.Text(a.value) != text })
		name := idName(uses, nounFor(text, crossed))
		hasCrossed := holdsID(crossed, name, text)
		if name == "" || h.hasFound(text) || !hasCrossed && !holdsID(anyOf(h.Turns), name, text) {
			continue
		}
		at := slices.IndexFunc(ids, func(id ID) bool { return id.Name == name })
		if at < 0 {
			alias := nounFor(text, anyOf(h.Turns))
			if strings.Contains(naming.Squash(name), naming.Squash(alias)) {
				alias = ""
			}
			ids = append(ids, ID{Name: name, Values: []any{first.value}, Alias: alias, Crossed: hasCrossed})
		} else if ids[at].Crossed == hasCrossed {
			ids[at].Values = append(ids[at].Values, first.value)
		}
	}
	return ids
}

// hasFound reports whether one of the receiver's own calls returned a value before any was given it.
func (h Handoff) hasFound(text string) bool {
	for _, c := range h.Calls() {
		if value.Contains(c.Request(), text) {
			return false
		}
		if holdsID([]any{c.Response}, "id", text) {
			return true
		}
	}
	return false
}

// crossed returns the contents of what the receiver was given before it began, or as one of several jobs. Of its system
// prompt, only the words that were known before are included, since the rest is the receiver's own.
func (h Handoff) crossed() (contents []any) {
	var known []any
	for _, e := range h.Events[:h.Given] {
		said, _ := withoutPrompt(e.Value)
		if known = append(known, said...); e.Call != nil {
			known = append(known, e.Call.Response)
		}
	}
	hasBegun := false
	for _, e := range h.Events[h.Given:] {
		if e.Kind != trace.Given {
			hasBegun = true
			continue
		}
		if hasBegun && (e.Turn > 0 || e.Agent != h.To) {
			break
		}
		if _, isFurtherJob := e.Value.(string); hasBegun && !isFurtherJob {
			continue
		}
		said, prompt := withoutPrompt(e.Value)
		contents = append(contents, said...)
		for _, token := range token().FindAllString(prompt, -1) {
			if strings.ContainsFunc(token, unicode.IsDigit) && value.Contains(known, token) {
				contents = append(contents, token)
			}
		}
	}
	return contents
}

// withoutPrompt returns the contents of the messages in an event's value, and apart from them its system prompt.
func withoutPrompt(v any) (said []any, prompt string) {
	messages := value.Objects(v)
	if len(messages) == 0 || messages[0]["role"] == nil {
		return []any{v}, ""
	}
	for _, m := range messages {
		if m["role"] == string(chat.System) {
			prompt += value.Text(m["content"]) + "\n"
		} else {
			said = append(said, m["content"])
		}
	}
	return said, prompt
}

var token = value.Pattern(`[\pL\d]+(?:[_-][\pL\d]+)*`)

func anyOf(texts []string) (values []any) {
	for _, text := range texts {
		values = append(values, chat.Message{Text: text}.Content())
	}
	return values
}

// holdsID finds an id in the way that a removal case will.
func holdsID(contents []any, name, id string) bool {
	_, places := value.RemoveIDs(contents, []string{id}, name)
	return len(places) > 0
}

// argumentsOf returns the arguments of local tools first, since a model's question will use their names.
func argumentsOf(calls []*trace.Call) (arguments []argument) {
	calls = slices.Clone(calls)
	slices.SortStableFunc(calls, func(a, b *trace.Call) int { return min(len(a.API), 1) - min(len(b.API), 1) })
	for _, c := range calls {
		value.Walk([]any{c.Path, c.Query, c.Header, c.Body}, func(at value.Loc, v any) bool {
			isScalar := value.TypeOf(v) == "string" || value.IsNumber(v)
			if isScalar && !value.Blank(v) && !naming.IsRequestKey(at.Field()) {
				arguments = append(arguments, argument{call: c, field: at.Field(), value: v})
			}
			return true
		})
	}
	return arguments
}

// nounFor returns the kind of record by which some text names an id, as booking in "booking LL0EZ6", or "".
func nounFor(id string, contents []any) string {
	for _, text := range value.Texts(contents) {
		if !strings.Contains(text, id) {
			continue
		}
		for _, named := range claims.NamedIDs(text) {
			if named.ID == id && named.Kind != "" && (named.Explicit || !naming.IsWritingVerb(named.Kind)) {
				return named.Kind
			}
		}
	}
	return ""
}

// idName returns the name for a value with these uses, or "" if nothing marks it as an id.
func idName(uses []argument, noun string) string {
	const shortestCode, shortestBareID = 3, 5
	text := value.Text(uses[0].value)
	if strings.ContainsFunc(text, unicode.IsSpace) {
		return ""
	}
	hasDigit := strings.ContainsFunc(text, unicode.IsDigit)
	couldBeID := len(text) >= shortestCode && hasDigit || claims.LooksLikeID(text)
	for _, use := range uses {
		if naming.IsIDField(use.field) && naming.Kind(use.field) == "" {
			return plain(cmp.Or(noun, recordOf(use.call)) + "_id")
		}
		if naming.IsIDField(use.field) || naming.MayBeIDField(use.field) && couldBeID {
			return plain(use.field)
		}
	}
	hasIDForm := len(text) >= shortestBareID && hasDigit && strings.ContainsFunc(text, unicode.IsLetter)
	if !naming.IsUUID(text) && (!hasIDForm || !claims.LooksLikeID(text)) {
		return ""
	}
	if noun != "" && naming.Kind(uses[0].field) != noun {
		return plain(noun + "_id")
	}
	return plain(cmp.Or(uses[0].field, recordOf(uses[0].call)+"_id"))
}

// recordOf returns the kind of record that a call is about: order for get_order, and for GET /orders/{id}.
func recordOf(c *trace.Call) string {
	return naming.Singular(naming.LastWord(naming.AgentName(cmp.Or(c.Collection, c.Op))))
}

var notInPlainName = value.Pattern(`[^\pL\d_-]+`)

// plain returns a name that a contract may use for an id in an app.
func plain(name string) string { return notInPlainName().ReplaceAllString(name, "_") }
