package provenance

import (
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Certain follows an agent's lookups from the ids that it was given. It returns each id that they led
// to without a choice, with the event that showed it. A lookup that gives exactly the wanted ids leaves
// no choice either.
func (a *Analysis) Certain(calls []trace.CallAt, wanted []string) map[string]int {
	certain, usesAt := map[string]int{}, map[int][]Use{}
	for _, u := range a.Uses() {
		usesAt[u.Used] = append(usesAt[u.Used], u)
	}
	for _, c := range calls {
		if !a.startsFromCertainIDs(c, usesAt[c.At], certain) {
			continue
		}
		for _, ids := range a.columns(c.Response, wanted) {
			if c.Listed != nil && len(ids) < *c.Listed {
				continue // There are more on other pages.
			}
			slices.Sort(ids)
			ids = slices.Compact(ids)
			if len(ids) > 1 && !slices.Equal(ids, slices.Sorted(slices.Values(wanted))) {
				continue
			}
			for _, id := range ids {
				if _, found := certain[id]; !found {
					certain[id] = c.At
				}
			}
		}
	}
	return certain
}

// startsFromCertainIDs reports whether a call succeeded, and was narrowed by certain ids and by nothing else.
func (a *Analysis) startsFromCertainIDs(c trace.CallAt, keys []Use, certain map[string]int) bool {
	isCertain := func(u Use) bool {
		_, found := certain[u.ID]
		return found || a.Memories.WasGiven(c.Agent, u.ID, c.At)
	}
	isDoubtful := func(u Use) bool { return u.Origin == "" && !isCertain(u) }
	return c.Succeeded() && slices.ContainsFunc(keys, isCertain) && !slices.ContainsFunc(keys, isDoubtful) &&
		!searchesByWords(c.Call, keys)
}

// columns groups the ids of a response by their place, whatever the index of their record. A group of
// one leaves no choice.
func (a *Analysis) columns(response any, wanted []string) map[string][]string {
	columns := map[string][]string{}
	add := func(at value.Loc, column, id string) {
		for _, step := range at {
			if key, isKey := step.(string); isKey {
				column += "." + key
			}
		}
		columns[column] = append(columns[column], id)
	}
	a.IDs.Each(response, func(m Mention) {
		if m.InText {
			add(m.At, naming.Prefix(m.ID), m.ID)
		} else {
			add(m.At, "", m.ID)
		}
	})
	// An id may have neither a prefix nor an id field. Then it is a whole value, or a token of a text.
	value.Scalars(response, func(at value.Loc, text string) {
		_, isText := at.In(response).(string)
		switch field := at.Field(); {
		case a.IDs.IsIDField(field):
		case a.IDs.IsRecordKey(field), isText && !strings.Contains(text, " "):
			add(at, "value", text)
		case isText:
			for _, id := range wanted {
				if naming.Prefix(id) == "" && value.HasToken(text, id) {
					add(at, "token", id)
				}
			}
		}
	})
	return columns
}

var searchWords = naming.SetOf("name q query search email keyword term title")

// searchesByWords reports whether a call narrows its records by words, and not only by ids.
func searchesByWords(c *trace.Call, ids []Use) (searches bool) {
	value.Scalars([]any{c.Query, c.Body}, func(at value.Loc, text string) {
		holdsID := slices.ContainsFunc(ids, func(u Use) bool { return value.HasToken(text, u.ID) })
		searches = searches || searchWords.HasAny(naming.Words(at.Field())) && !holdsID
	})
	return searches
}
