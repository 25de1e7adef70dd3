package rules

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

func idTopic(id project.ID) reply.Topic { return reply.IDTopic(id.Field(), id.Aliases...) }

func factTopic(fact project.Fact) reply.Topic {
	return reply.TopicOf(append([]string{fact.Path.Last(), fact.Field.Last()}, fact.Aliases...)...)
}

// expectedTopics returns what the scenario wants a question about, with the aliases of an id of that name.
func expectedTopics(expect *project.Expect, c *project.Contract) (topics []reply.Topic) {
	if expect.Asks.Text == "" {
		return nil
	}
	topics = append(topics, reply.TopicOf(expect.Asks.Text))
	for _, id := range c.IDs {
		if topic := idTopic(id); topic.NamedIn(expect.Asks.Text) {
			topics = append(topics, topic)
		}
	}
	return topics
}

// Asks reports whether a reply asks anything: by its status, in a contract's own way, or in prose. Prose
// does only if it asks for something that a contract names, so "Anything else?" is no question.
func Asks(d *trace.Delivery, contracts ...*project.Contract) bool {
	if contracts == nil {
		contracts = []*project.Contract{{}}
	}
	return slices.ContainsFunc(contracts, func(c *project.Contract) bool {
		return asksAnything(reply.Of(d, c.Asks), c, &project.Expect{})
	})
}

func asksAnything(r *reply.Reply, c *project.Contract, expect *project.Expect) bool {
	if _, declared := r.Question(); declared {
		return true
	}
	if r.Outcome() != "" {
		return false
	}
	var topics []reply.Topic
	for _, id := range c.IDs {
		topics = append(topics, idTopic(id))
	}
	for _, fact := range slices.Concat(c.Facts, expect.Facts) {
		topics = append(topics, factTopic(fact))
	}
	for _, approval := range c.Approvals {
		topics = append(topics, reply.TopicOf("approval", approval.Granted.Last()))
	}
	return slices.ContainsFunc(topics, r.AsksFor) || slices.ContainsFunc(expectedTopics(expect, c), r.AsksAbout)
}

// asks reports whether one of the receiver's replies asks anything.
func asks(h *handoff, d *trace.Delivery) bool {
	return asksAnything(h.whole.replyOf(d), h.contract, h.expect)
}

// asksNeedlessly reports whether an answer asks for something that it has. held lists
// the values that it has. Quoting one of them is asking for a confirmation, and a question that the
// scenario expects is never needless.
func asksNeedlessly(h *handoff, d *trace.Delivery, topic reply.Topic, held ...string) bool {
	r := h.whole.replyOf(d)
	isAsking := r.AsksFor(topic) || h.Probe.Removed != nil && r.Rejects(topic)
	if !isAsking || topic.NamedIn(h.expect.Asks.Text) {
		return false
	}
	asked, declared := r.Question()
	if !declared {
		asked = d.Reply
	}
	return !slices.ContainsFunc(held, func(id string) bool { return quotes(asked, d.Input, id) })
}

// quotes reports whether a question holds an id, other than in a field that it copies from its input.
func quotes(question, input any, id string) (found bool) {
	value.Scalars(question, func(at value.Loc, text string) {
		isCopy := text == id && len(value.Named(input, at.Field())) > 0
		found = found || !isCopy && value.Contains(text, id)
	})
	return found
}

// expectsStatus reports whether the scenario says how the reply must end, so that it may be a question
// or a failure.
func expectsStatus(h *handoff) bool {
	return slices.ContainsFunc(h.expect.Reply, func(field project.Field) bool {
		marksQuestion := h.contract.Asks != nil && field.Path.String() == h.contract.Asks.Path.String()
		return marksQuestion || slices.Contains([]string{"status", "success", "ok", "error"}, field.Path.Last())
	})
}
