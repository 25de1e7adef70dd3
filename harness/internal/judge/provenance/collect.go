package provenance

import (
	"slices"
	"strings"
	"unicode"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/prose/claims"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A collector lists the ids that one event uses. Their sources are found afterwards.
type collector struct {
	*Analysis
	agent string
	at    int // the event
	found *[]Use
}

func (a *Analysis) collectUses() []Use {
	uses := []Use{}
	sent, received := map[*trace.Delivery]*trace.Handoff{}, map[*trace.Delivery]*trace.Handoff{}
	for _, h := range a.trace.Handoffs {
		if !h.Assembled {
			sent[h.Sender] = h
		}
		for _, d := range h.Receiver {
			received[d] = h
		}
	}
	for _, d := range a.trace.Deliveries {
		for _, call := range d.Calls {
			collector{a, d.Agent, call.At, &uses}.fromCall(call.Call)
		}
		c := collector{a, d.Agent, d.RepliedAt, &uses}
		switch h := sent[d]; {
		case d.RepliedAt < 0:
		case h != nil && h.Written != nil:
			c.fromTranscript(h)
			if h.IsAnswerToo {
				c.fromReply(d, received[d])
			}
		case h != nil:
			c.fromHandoff(h)
		default:
			c.fromReply(d, received[d])
		}
	}
	return uses
}

func (c collector) add(id, kind string, inText bool) *Use {
	source := result.Source{ID: id, Used: c.at, From: -1}
	*c.found = append(*c.found, Use{Source: source, Agent: c.agent, Kind: kind, InText: inText})
	return &(*c.found)[len(*c.found)-1]
}

// fromCall notes every id of a request.
func (c collector) fromCall(call *trace.Call) {
	parts := []any{call.Query, call.Header, call.Body}
	if call.Fault == trace.NoRoute {
		parts = append(parts, call.URL)
	}
	isExample := func(string) bool { return false }
	if c.context.Contract.IsQuestion(call.Op) {
		isExample = reply.Of(&trace.Delivery{Reply: call.Body}, nil).GivesAsExample
	}
	note := func(m Mention) {
		if m.InText && isExample(m.ID) {
			return
		}
		use := c.add(m.ID, m.kindIn(call), m.InText)
		namesRequest := naming.IsRequestKey(m.At.Field()) || call.Write && c.IDs.isRequestID(m)
		if isPathParameter := len(m.At) == 1; m.ID == call.Created || namesRequest && !isPathParameter {
			use.Origin = Minted
		}
	}
	value.Scalars(call.Path, func(at value.Loc, text string) { note(Mention{ID: text, At: at}) })
	c.IDs.Each(parts, note)
	if call.Write || c.context.Contract.IsQuestion(call.Op) {
		c.fromProse(call.Body, func(id string) bool { return id != call.Created && !isExample(id) })
	}
}

// fromHandoff notes the ids that matter in a handoff that its sender composed, and each required one.
func (c collector) fromHandoff(h *trace.Handoff) {
	c.fromValue(h.Content, func(string) bool { return true })
	for _, id := range c.context.Contract.IDs {
		for _, held := range id.ValuesIn(h.Content) {
			c.add(held, "", false)
		}
	}
}

// fromTranscript notes the ids that the sender's model wrote and that crossed. The rest of a
// transcript is the words of the user, the prompts and the tools, for which the sender does not answer.
func (c collector) fromTranscript(h *trace.Handoff) {
	written, crossed := h.Written, []any{h.Content, h.Probe.Whole, h.Delegation}
	c.fromValue(written, func(id string) bool { return value.Contains(crossed, id) })
	for _, id := range c.context.Contract.IDs {
		for _, held := range RequiredValues(h, id) {
			if hasToken(written, held) {
				c.add(held, "", true)
			}
		}
	}
}

// fromReply notes the ids that matter in a reply, apart from those that it marks as examples. h is the
// handoff that the reply answers, or nil.
func (c collector) fromReply(d *trace.Delivery, h *trace.Handoff) {
	counts := func(id string) bool { return !reply.IsLackError(id) && !c.context.Reply(d).GivesAsExample(id) }
	c.fromValue(d.Reply, counts)
	if h == nil {
		return
	}
	if h.SavedField != "" {
		c.IDs.Each(value.Loc{h.SavedField}.In(d.Reply), func(m Mention) {
			if !c.IDs.matters(m) && !slices.Contains(c.context.Contract.VolatileValues(d.Reply), m.ID) {
				c.add(m.ID, m.Kind(), m.InText)
			}
		})
	}
	if h.Probe.Kind == trace.RemoveID && h.Probe.Removed != nil {
		c.fromReplyWithout(d.Reply, h.Probe.Removed, counts)
	}
}

// fromReplyWithout notes what may fill the place of a removed id, even with no noun in front of it, as in "Is it
// 50041?": that id itself, another record of its kind, or any UUID in prose where the id was one.
func (c collector) fromReplyWithout(answer any, removed *trace.Removal, counts func(id string) bool) {
	const shortest = 3 // A shorter id turns up in any text by chance.
	for _, id := range removed.Values {
		if len(id) >= shortest && hasToken(answer, id) && counts(id) {
			c.add(id, "", true)
		}
	}
	i := slices.IndexFunc(c.context.Contract.IDs, func(id project.ID) bool { return id.Path.String() == removed.Path })
	if i < 0 {
		return
	}
	kind, wasUUID := naming.Kind(c.context.Contract.IDs[i].Field()), slices.ContainsFunc(removed.Values, naming.IsUUID)
	for _, text := range value.Texts(answer) {
		for token := range strings.FieldsFuncSeq(text, endsID) {
			switch {
			// Among numbers of three digits, an amount too often equals an id.
			case len(token) > shortest && c.context.Records.ofKind[kindAndID{kind, token}] && counts(token):
				c.add(token, kind, true)
			case wasUUID && token != text && naming.IsUUID(token) && counts(token):
				c.add(token, "", true)
			}
		}
	}
}

// fromValue notes the ids that matter in v, and those that its prose names, if counts accepts them.
func (c collector) fromValue(v any, counts func(id string) bool) {
	volatile := c.context.Contract.VolatileValues(v)
	isUse := func(id string) bool { return !slices.Contains(volatile, id) && counts(id) }
	c.IDs.Each(v, func(m Mention) {
		// An id is one token. A question may stand under the name of the id that it asks for.
		if c.IDs.matters(m) && !strings.Contains(strings.TrimSpace(m.ID), " ") && isUse(m.ID) {
			c.add(m.ID, m.Kind(), m.InText)
		}
	})
	c.fromProse(v, isUse)
}

// fromProse notes what the texts in v give as an id, as in "the refund id is X" or "invoice 99999".
func (c collector) fromProse(v any, counts func(id string) bool) {
	c.IDs.eachInProse(v, func(named claims.NamedID) {
		if counts(named.ID) && !c.shownInAnotherForm(named) {
			c.add(named.ID, named.Kind, true)
		}
	})
}

// shownInAnotherForm reports whether prose names something that the agent had, but not as that id: the
// number in a field such as invoice_number, or the end of an id, as "certificate 7" does certificate_7.
func (c collector) shownInAnotherForm(named claims.NamedID) bool {
	if c.Memories.Source(c.agent, named.ID, c.at) >= 0 {
		return false
	}
	for field, leaf := range value.Leaves(c.Memories.Shown(c.agent, c.at)) {
		if text := value.Text(leaf); strings.Contains(text, named.ID) {
			isLabel := text == named.ID && labelWords.HasAny(naming.Words(field))
			if isLabel || slices.ContainsFunc(strings.FieldsFunc(text, endsID), named.Shortens) {
				return true
			}
		}
	}
	return false
}

func endsID(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }

// labelWords mark a field whose number labels a record, and counts nothing.
var labelWords = naming.SetOf("number no num nr code reference ref key")

func hasToken(v any, token string) bool {
	return slices.ContainsFunc(value.Texts(v), func(text string) bool { return value.HasToken(text, token) })
}
