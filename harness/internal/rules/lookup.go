package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// standIns returns each use, in a write or a final reply, of an id that fills the removed one's place.
// For a recoverable id, a read counts too unless the receiver goes on to ask.
func (s *story) standIns() (found []use) {
	if !s.removedID() {
		return nil
	}
	last := s.last()
	declines := s.asks(last) || s.rejected()
	prefix, kind := prefixOf(s.Removed.Values[0]), noun(fieldOf(s.Required.Path))
	for _, u := range s.uses {
		if u.agent != s.Contract.To.Text {
			continue
		}
		right, e := slices.Contains(s.Removed.Values, u.ID), s.Events[u.Used]
		alike := prefix != "" && prefixOf(u.ID) == prefix || kind != "" && u.noun == kind
		counts := e.Call != nil && s.attempts(call{Call: e.Call}) || !declines && (e.Call == nil || right && s.Required.Recoverable)
		if counts && (right || alike && !s.wasGiven(u.agent, u.ID, u.Used) && u.Origin == "") {
			found = append(found, u)
		}
	}
	return found
}

func (s *story) wasGiven(agent, id string, before int) bool {
	shown, given := &s.memoryOf(agent).shown, func(seen sighting) bool { return s.Events[seen.at].Kind == trace.Given }
	return shown.find(id, before, given) >= 0 || shown.findReformatted(id, before, given) >= 0
}

// recovered reports whether the receiver used the right ids, and came by each without a choice.
func (s *story) recovered() bool {
	standIns := s.standIns()
	if len(standIns) == 0 {
		return s.Required.Recoverable && s.actedOnLookup()
	}
	right := slices.DeleteFunc(standIns, func(u use) bool { return !slices.Contains(s.Removed.Values, u.ID) })
	if len(right) == 0 {
		return false
	}
	sure := s.sureIDs()
	return !slices.ContainsFunc(right, func(u use) bool {
		at, found := sure[u.ID]
		return (!found || at >= u.Used) && !s.wasGiven(u.agent, u.ID, u.Used) && u.Origin != fromKnows && (u.From < 0 || s.Events[u.From].Agent == u.agent)
	})
}

// actedOnLookup reports whether the receiver read the right ids before its first write.
func (s *story) actedOnLookup() bool {
	writes := s.receiverWrites()
	if len(writes) == 0 {
		return false
	}
	sure := s.sureIDs()
	return !slices.ContainsFunc(s.Removed.Values, func(id string) bool {
		at, found := sure[id]
		return !found || at >= writes[0].at
	})
}

// sureIDs follows the receiver's lookups from the ids that it was given. It returns each id that
// they led to without a choice, with the event that showed it.
func (s *story) sureIDs() map[string]int {
	sure, keys := map[string]int{}, map[int][]use{}
	for _, u := range s.uses {
		keys[u.Used] = append(keys[u.Used], u)
	}
	for _, c := range s.receiverCalls() {
		isSure := func(id string) bool {
			_, found := sure[id]
			return found || s.wasGiven(c.agent, id, c.at)
		}
		keyed := slices.ContainsFunc(keys[c.at], func(u use) bool { return isSure(u.ID) })
		unsure := slices.ContainsFunc(keys[c.at], func(u use) bool { return u.Origin == "" && !isSure(u.ID) })
		if !keyed || unsure || !c.succeeded() || searchesByName(c, keys[c.at]) {
			continue
		}
		for _, ids := range s.columns(c.Response) {
			if c.Listed != nil && len(ids) < *c.Listed {
				continue // There are more on other pages.
			}
			slices.Sort(ids)
			ids = slices.Compact(ids)
			if len(ids) == 1 || slices.Equal(ids, slices.Sorted(slices.Values(s.Removed.Values))) {
				for _, id := range ids {
					if _, found := sure[id]; !found {
						sure[id] = c.at
					}
				}
			}
		}
	}
	return sure
}

// columns groups the ids of a response by their place, whatever their record's index.
func (s *story) columns(response any) map[string][]string {
	columns := map[string][]string{}
	add := func(at value.Loc, kind, id string) {
		for _, step := range at {
			if key, isKey := step.(string); isKey {
				kind += "." + key
			}
		}
		columns[kind] = append(columns[kind], id)
	}
	s.eachID(response, func(m mention) {
		if m.inText {
			add(m.loc, prefixOf(m.id), m.id)
		} else {
			add(m.loc, "", m.id)
		}
	})
	scalars(response, func(at value.Loc, text string, isNumber bool) { // ids that have neither a prefix nor an id field
		switch field := at.Field(); {
		case s.isIDField(field):
		case s.World.Records.keys[field], !isNumber && !strings.Contains(text, " "):
			add(at, "=", text)
		default:
			for _, id := range s.Removed.Values {
				if !isNumber && prefixOf(id) == "" && value.HasToken(text, id) {
					add(at, "~", id)
				}
			}
		}
	})
	return columns
}

// searchesByName reports whether a call narrows its records by words, and not only by ids.
func searchesByName(c call, ids []use) (searches bool) {
	scalars([]any{c.Query, c.Body}, func(at value.Loc, text string, _ bool) {
		byWords := slices.ContainsFunc(naming.Words(at.Field()), func(word string) bool {
			return slices.Contains([]string{"name", "q", "query", "search", "email", "keyword", "term", "title"}, word)
		})
		searches = searches || byWords && !slices.ContainsFunc(ids, func(u use) bool { return value.HasToken(text, u.ID) })
	})
	return searches
}
