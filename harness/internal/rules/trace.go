package rules

import (
	"path"
	"slices"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// use is one id that an agent sent or returned, and where the agent had it from.
type use struct {
	result.Source
	agent  string
	noun   string // its kind, by the name of its field or collection
	inText bool
}

// The origins of an id that no event showed.
const (
	fromKnows       = "knows"
	fromDescription = "description"
	fromMinting     = "minted"
)

func (u use) invented() bool { return u.From < 0 && u.Origin == "" }

// trace lists every use of an id, in order.
func (s *story) trace() {
	for _, t := range s.turns {
		for _, c := range t.calls {
			s.traceCall(c)
		}
		if t.replyAt >= 0 {
			s.traceReply(t)
		}
	}
	slices.SortStableFunc(s.uses, func(a, b use) int { return a.Used - b.Used })

	type key struct{ agent, id string }
	first, minted := map[key]result.Source{}, s.volatileValues(s.handoff)
	for i := range s.uses {
		u := &s.uses[i]
		known, again := first[key{u.agent, u.ID}]
		if !again {
			known = s.locate(*u, minted)
			first[key{u.agent, u.ID}] = known
		}
		u.From, u.Origin = known.From, known.Origin
	}
}

func (s *story) note(agent string, at int, m mention, noun, origin string) {
	s.uses = append(s.uses, use{result.Source{ID: m.id, Used: at, From: -1, Origin: origin}, agent, noun, m.inText})
}

// traceCall notes every id of a request. The text of a question may hold examples.
func (s *story) traceCall(c call) {
	note := func(m mention, noun string) {
		origin := ""
		if m.id == c.Created || len(m.loc) > 1 && (isRequestKey(m.loc) || c.Write && s.isRequestID(m)) {
			origin = fromMinting
		}
		s.note(c.agent, c.at, m, noun, origin)
	}
	nounOf := func(m mention) string {
		if noun := m.noun(); noun != "" || m.inText || c.Collection == "" {
			return noun
		}
		return noun(path.Base(c.Collection))
	}
	scalars(c.Path, func(at value.Loc, text string, _ bool) { note(mention{text, at, false}, nounOf(mention{loc: at})) })
	parts := []any{c.Query, c.Header, c.Body}
	if c.Fault == trace.NoRoute {
		parts = append(parts, c.URL)
	}
	s.eachID(parts, func(m mention) {
		if !m.inText || !s.isQuestion(c) {
			note(m, nounOf(m))
		}
	})
}

// isRequestKey reports whether a field names the request itself: an idempotency key, or a header for tracing.
func isRequestKey(at value.Loc) bool {
	field := strings.ToLower(at.Field())
	return strings.Contains(field, "idempoten") || slices.ContainsFunc([]string{"x-request", "x-correlation", "x-trace"}, func(start string) bool {
		return strings.HasPrefix(field, start)
	})
}

// isRequestID reports whether a write's field is an idempotency key by the name of request_id. It is none
// where requests are records.
func (s *story) isRequestID(m mention) bool {
	kind := m.noun()
	if kind != noun("request") && kind != noun("client_request") || !uuid().MatchString(m.id) {
		return false
	}
	for known := range s.known().nouns {
		if strings.HasSuffix(known, noun("request")) {
			return false
		}
	}
	return true
}

// traceReply notes the ids that matter in a handoff or a reply. A refusal may give examples, and so
// may a question, but not where it reports something as done.
func (s *story) traceReply(t *turn) {
	if s.watched && t.agent == s.Contract.From.Text {
		s.traceDelegation(t)
		return
	}
	asks, refuses := t != s.sent && s.asks(t), gaveUp(t.reply)
	stated, volatile := t.reply, s.volatileValues(t.reply)
	if asks {
		stated = claims(t.reply)
	}
	s.eachID(stated, func(m mention) {
		isEntity := s.Kind == Workflow && m.loc.Within(value.Loc{"entities"})
		if (isEntity || s.known().matters(m)) && (!refuses || !m.inText) && !slices.Contains(volatile, m.id) {
			s.note(t.agent, t.replyAt, m, m.noun(), "")
		}
	})
	var whole []string // ids that count wherever they stand
	if t == s.sent {
		for _, id := range s.Contract.IDs {
			whole = append(whole, s.valuesOf(id)...)
		}
	} else if s.removedID() && !refuses && !asks {
		said := texts(t.reply)
		whole = slices.DeleteFunc(slices.Clone(s.Removed.Values), func(id string) bool {
			return len(id) < 3 || !slices.ContainsFunc(said, func(text string) bool { return value.HasToken(text, id) })
		})
	}
	for _, id := range whole {
		s.note(t.agent, t.replyAt, mention{id: id}, "", "")
	}
}

var numberedThing = pattern(`(?i)\b([a-z]+)[ _]?(?:id|number)?["']?[ :=#]+(\d+)\b`)

// traceDelegation notes the ids that a watched sender's model wrote, and that crossed. The handoff itself
// is a transcript, in which the user and the app's prompts speak too.
func (s *story) traceDelegation(t *turn) {
	note := func(m mention) {
		if holds(t.reply, m.id) {
			s.note(t.agent, t.replyAt, m, m.noun(), "")
		}
	}
	s.eachID(t.end.Wrote, func(m mention) {
		if s.known().matters(m) {
			note(m)
		}
	})
	shown, wrote := s.memoryOf(t.agent).values(t.replyAt), texts(t.end.Wrote)
	for _, id := range s.Contract.IDs {
		kind, crossed := noun(fieldOf(id.Path)), s.valuesOf(id)
		for _, text := range wrote {
			for _, found := range numberedThing().FindAllStringSubmatch(text, -1) { // as in "traveller 72"
				if noun(found[1]) == kind && !holds(shown, found[2]) {
					note(mention{id: found[2]})
				}
			}
			for _, held := range crossed {
				if value.HasToken(text, held) {
					note(mention{id: held})
				}
			}
		}
	}
}

func (s *story) volatileValues(v any) (found []string) {
	for _, path := range s.Contract.Volatile {
		scalars(items(path, v), func(_ value.Loc, text string, _ bool) { found = append(found, text) })
	}
	return found
}

// locate finds the source of an id's first use.
func (s *story) locate(u use, minted []string) result.Source {
	found := u.Source
	if found.From = s.memoryOf(u.agent).source(u.ID, u.Used); found.From >= 0 {
		found.Origin = ""
		return found
	}
	if found.From = s.heldByApp(u); found.From >= 0 {
		return found
	}
	switch agent := s.World.Project.Agents[u.agent]; {
	case agent != nil && slices.Contains(agent.Knows, u.ID):
		found.Origin = fromKnows
	case slices.Contains(minted, u.ID):
		found.Origin = fromMinting
	case found.Origin != "":
	case s.World.Constant != nil && s.World.Constant(u.ID):
		found.Origin = fromDescription
	case strings.Contains(u.ID, ","): // several ids in one text
		for part := range strings.SplitSeq(u.ID, ",") {
			u.ID = strings.TrimSpace(part)
			one := s.locate(u, minted)
			if found.From, found.Origin = one.From, one.Origin; one.From < 0 && one.Origin == "" {
				break
			}
		}
	}
	return found
}

// heldByApp returns the event that showed a watched app an id which a tool's own code, and not the
// model, put into an API call; or -1.
func (s *story) heldByApp(u use) int {
	if c := s.Events[u.Used].Call; !s.watched || c == nil || c.API == "" {
		return -1
	}
	if slices.ContainsFunc(s.calls, func(c call) bool { return c.API == "" && c.agent == u.agent && holds(c.Body, u.ID) }) {
		return -1
	}
	return s.memoryOf("").source(u.ID, u.Used)
}

// firstUses returns each agent's first use of each id.
func (s *story) firstUses() (first []use) {
	seen := map[[2]string]bool{}
	for _, u := range s.uses {
		if key := [2]string{u.agent, u.ID}; !seen[key] {
			seen[key], first = true, append(first, u)
		}
	}
	return first
}

func (s *story) sources() (sources []result.Source) {
	for _, u := range s.firstUses() {
		sources = append(sources, u.Source)
	}
	return sources
}
