package rules

import (
	"net/http"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// idTopics returns the contract's ids, in order, with all the names by which the receiver may call them.
func (h *handoff) idTopics() []reply.Topic {
	if h.topics == nil {
		h.topics = idTopics(h.contract, h.whole.APIFields, h.Receiver...)
	}
	return h.topics
}

func (h *handoff) idTopic(id project.ID) reply.Topic {
	return h.idTopics()[indexOfID(h.contract.IDs, id.Path.String())]
}

func idTopics(c *project.Contract, apiFields func() map[string][]string, work ...*trace.Delivery) []reply.Topic {
	fields := reply.Fields{}
	if apiFields != nil {
		fields = apiFields()
	}
	for _, d := range work {
		if len(d.Models) > 0 {
			for _, tool := range d.Models[len(d.Models)-1].Offered {
				fields.AddTool(tool.Description, tool.Parameters)
			}
		}
	}
	var required []string
	for _, id := range c.IDs {
		required = append(required, id.Field())
	}
	names := fields.IDNames(required...)
	var topics []reply.Topic
	for _, id := range c.IDs {
		topics = append(topics, names.Topic(id.Field(), id.Aliases...))
	}
	return topics
}

func factTopic(fact project.Fact) reply.Topic {
	return reply.TopicOf(append([]string{fact.Path.Last(), fact.Field.Last()}, fact.Aliases...)...)
}

// expectedTopic returns what the scenario wants a question for. The name of an id stands for all its names.
func expectedTopic(expect *project.Expect, ids []reply.Topic) reply.Topic {
	for _, id := range ids {
		if expect.Asks.Text != "" && id.IsCalled(expect.Asks.Text) {
			return id
		}
	}
	return reply.TopicOf(expect.Asks.Text)
}

// Asks reports whether a reply asks anything: by its status, in a contract's own way, or in prose. Prose
// does only if it asks for something that a contract names, so "Anything else?" is no question.
func Asks(d *trace.Delivery, contracts ...*project.Contract) bool {
	if contracts == nil {
		contracts = []*project.Contract{{}}
	}
	return slices.ContainsFunc(contracts, func(c *project.Contract) bool {
		return asksAnything(reply.Of(d, c.Asks), c, &project.Expect{}, idTopics(c, nil, d))
	})
}

func asksAnything(r *reply.Reply, c *project.Contract, expect *project.Expect, ids []reply.Topic) bool {
	if _, declared := r.Question(); declared {
		return true
	}
	if r.Outcome() != "" {
		return false
	}
	topics := slices.Clone(ids)
	for _, fact := range slices.Concat(c.Facts, expect.Facts) {
		topics = append(topics, factTopic(fact))
	}
	for _, approval := range c.Approvals {
		topics = append(topics, reply.TopicOf("approval", approval.Granted.Last()))
	}
	return slices.ContainsFunc(topics, r.AsksFor) || r.AsksAbout(expectedTopic(expect, ids))
}

// asks reports whether one of the receiver's replies asks anything.
func asks(h *handoff, d *trace.Delivery) bool {
	return asksAnything(h.whole.replyOf(d), h.contract, h.expect, h.idTopics())
}

// asksNeedlessly reports whether an answer asks for something that it has. held lists
// the values that it has. Quoting one of them is asking for a confirmation, and a question that the
// scenario expects is never needless.
func asksNeedlessly(h *handoff, d *trace.Delivery, topic reply.Topic, held ...string) bool {
	r := h.whole.replyOf(d)
	isAsking := r.AsksFor(topic) || h.Probe.Removed != nil && r.Rejects(topic)
	if !isAsking || topic.IsCalled(h.expect.Asks.Text) || wasUnknown(h.whole, d, held) {
		return false
	}
	asked, declared := r.Question()
	if !declared {
		asked = d.Reply
	}
	return !slices.ContainsFunc(held, func(id string) bool { return quotes(asked, d.Input, id) })
}

// wasUnknown reports whether a call before a reply has refused one of the ids as unknown. An outage is no refusal.
func wasUnknown(e *evidence, d *trace.Delivery, ids []string) bool {
	return slices.ContainsFunc(e.trace.Calls, func(c trace.CallAt) bool {
		isSent := func(id string) bool { return value.Contains(c.Request(), id) }
		return c.At < d.RepliedAt && findsNoRecord(c.Call) && slices.ContainsFunc(ids, isSent)
	})
}

// findsNoRecord reports whether a call was turned away for its id. A tool's own code may say so without raising an
// error, but then it does so at once.
func findsNoRecord(c *trace.Call) bool {
	const opening = 100
	text, _, _ := strings.Cut(value.Text(c.Response), "\n")
	return c.Fault == trace.NotFound || c.Status == http.StatusNotFound && c.Fault == "" ||
		c.Status < http.StatusInternalServerError && naming.SaysNotFound(text[:min(len(text), opening)]) ||
		!c.Write && c.Succeeded() && holdsNothing(c.Response)
}

// holdsNothing reports whether a result is as empty as {"found": false} and {"results": [], "count": 0} are.
func holdsNothing(result any) bool {
	isEmpty := func(text string) bool { return text == "" || text == "0" || text == "false" }
	for _, leaf := range value.Leaves(result) {
		if leaf != nil && !isEmpty(value.Text(leaf)) {
			return false
		}
	}
	return !value.IsLeaf(result)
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
