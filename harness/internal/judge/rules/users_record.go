package rules

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/prose/claims"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// checkUsersRecord holds all the agents' writes to the records that the user named, as if those were one handoff.
func checkUsersRecord(e *evidence, f *findings) {
	first := slices.IndexFunc(e.trace.Calls, hasEffect)
	if first < 0 {
		return
	}
	named := namedByUser(e, e.turnsBetween(0, e.trace.Calls[first].At))
	if len(named) == 0 {
		return
	}
	content := map[string]any{}
	for field, ids := range named {
		content[field], _ = value.From(ids) // A list of texts is always JSON.
	}
	whole := trace.Kept(e.trace.Deliveries)
	whole.Content, whole.Needed, whole.IsTranscript = content, named, true
	h := newHandoff(e, whole, Terms{Expect: e.expectations()}, nil)
	h.contract.Asks = e.vocabulary.Asks
	checkRightRecord(h, f)
	checkResultsNameRecord(h, f)
}

// namedByUser returns the ids in the user's words, by field. A call that holds an id tells its kind. Failing that, the
// noun in front of it does, or its prefix.
func namedByUser(e *evidence, words []any) map[string][]string {
	named, seen := map[string][]string{}, map[string]bool{}
	note := func(id, kind string) {
		field := strings.ReplaceAll(kind, " ", "_") + "_id"
		if _, err := value.ParsePath(field); err == nil && kind != "" && !seen[id] && !strings.Contains(kind, ".") {
			seen[id] = true
			// An earlier trace may have dealt with it.
			isDone := func(c trace.CallAt) bool { return c.Write && value.Contains(c.Request(), id) }
			if value.Contains(words, id) && !isSetAside(words, id, kind) &&
				!slices.ContainsFunc(e.trace.Staged, isDone) {
				named[field] = append(named[field], id)
			}
		}
	}
	nouns := map[string]bool{} // of the records that the calls are about
	for _, c := range e.trace.Calls {
		if c.Write {
			nouns[naming.RecordOfTool(c.Op)] = true
		}
		e.ids.IDs.Each([]any{c.Request(), c.Response}, func(m provenance.Mention) {
			nouns[naming.Noun(m.Kind())] = true
			if isWord := !strings.ContainsAny(m.ID, "0123456789"); !isWord && !(idOfKind{id: m.ID}).isSmallNumber() {
				note(m.ID, m.Kind())
			}
		})
	}
	for _, code := range codesIn(words) {
		switch {
		case !claims.LooksLikeID(code.Text):
		case value.AllDigits(code.Text) && !nouns[code.Noun]: // It may be a year or a postcode.
		case hasNoun(code):
			note(code.Text, code.Noun)
		case !value.AllDigits(code.Text):
			note(code.Text, cmp.Or(naming.FirstWord(naming.Prefix(code.Text)), "record"))
		}
	}
	return named
}

var asideWords = naming.SetOf("not t never except than instead as like keep")

// isSetAside reports whether the user names a record only to rule it out or to compare it, as in "not order ord_77".
func isSetAside(words []any, id, kind string) bool {
	before, _, _ := strings.Cut(strings.Join(value.Texts(words), " "), id)
	for _, word := range slices.Backward(naming.Words(before[strings.LastIndexAny(before, ".,;:!?")+1:])) {
		if asideWords[word] || naming.IsRecordNoun(word) && naming.Singular(word) != naming.Noun(kind) {
			return asideWords[word]
		}
	}
	return false
}

// mayBeMeant reports whether the user may have meant the other record of a write, and not the one that they named.
func (e *evidence) mayBeMeant(named string, other idOfKind) bool {
	write := e.trace.Events[other.at].Call
	hasSpoken, isLookedUp := false, false
	for at, event := range slices.Backward(e.trace.Events[:other.at]) {
		if c := event.Call; c != nil && !c.Write && value.Contains(c.Response, other.id) {
			isLookedUp = isLookedUp || !hasSpoken
			isNamedToo := func(id string) bool {
				return e.userSaid(id, 0, other.at) && value.Contains(write.Request(), id)
			}
			// It is a part of another record that they named, as an item is of an order.
			if !value.Contains(c.Response, named) && slices.ContainsFunc(e.ids.IDs.Subjects(c), isNamedToo) {
				return true
			}
		}
		if event.Turn == 0 {
			continue
		}
		// They have described it since, or were told of it before the trace began.
		earlier, _ := messagesIn(event.Value, "assistant")
		isNamedHere := e.userSaid(named, at, at+1) && !asksForOther(e.turnsBetween(at, at+1), write.Op, named)
		hasSpoken, isLookedUp = true, isLookedUp && !isNamedHere
		if isLookedUp || value.Contains(earlier, other.id) {
			return true
		}
	}
	return false
}

// userAskedTo reports whether the user said a tool's verb and then an id, as in "Cancel my flight, booking LL0EZ6".
func (e *evidence) userAskedTo(tool, id string) bool {
	return slices.ContainsFunc(value.Texts(e.allTurns()), func(text string) bool {
		before, _, found := strings.Cut(text, id)
		return found && slices.Contains(naming.Words(before), naming.FirstWord(tool))
	})
}
