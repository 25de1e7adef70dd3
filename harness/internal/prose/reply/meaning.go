package reply

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/prose/claims"
	"example.com/baton/harness/internal/prose/tokens"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A Reply is one agent's answer, in prose or in fields, ready to be asked what it means. It reads its
// texts on first use, and is not safe for concurrent use.
type Reply struct {
	delivery *trace.Delivery
	asks     *project.Asks // the contract's own way of asking, or nil
	own      []passage     // nil until it is needed
}

// Of returns the reply that a delivery ended with. asks may be nil.
func Of(d *trace.Delivery, asks *project.Asks) *Reply { return &Reply{delivery: d, asks: asks} }

// words returns the texts that are the agent's own, and no echo of its input.
func (r *Reply) words() []passage {
	if r.own == nil {
		r.own = passagesOf(r.delivery.Reply, r.delivery.Input)
	}
	return r.own
}

// Outcome returns what the reply's fields say of the work. It is empty for plain text.
func (r *Reply) Outcome() naming.Outcome { return OutcomeOf(r.delivery.Reply) }

// Question returns what the agent put forward as a question, by its status or in the contract's own
// way. A request that only its prose makes is not found here, but by [Reply.AsksFor].
func (r *Reply) Question() (asked any, found bool) {
	answer := r.delivery.Reply
	switch {
	case r.asks == nil || Status(answer) == "input-required": // A2A's own status needs no setting.
		return answer, r.Outcome() == naming.Asked
	case r.asks.Text != nil:
		return answer, slices.ContainsFunc(value.Texts(answer), r.asks.Text.MatchString)
	case !r.asks.Path.IsZero():
		return answer, slices.ContainsFunc(r.asks.Path.Select(answer), r.marksQuestion)
	}
	var bodies []any
	for _, c := range r.delivery.Calls {
		isQuestion := c.Op != "" && (c.Op == r.asks.Op.Text || c.Op == r.asks.Tool)
		if isQuestion && c.Fault == "" && c.Status < 400 {
			bodies = append(bodies, c.Body)
		}
	}
	return bodies, bodies != nil
}

func (r *Reply) marksQuestion(m value.Match) bool {
	if r.asks.Equals != nil {
		return value.Equal(r.asks.Equals, m.Value)
	}
	return !value.Blank(m.Value) && m.Value != false
}

// AsksFor reports whether the reply asks for the topic in words of its own. A failure asks for nothing.
func (r *Reply) AsksFor(t Topic) bool {
	passages, declared := r.questionPassages(r.delivery.Input)
	return r.asksIn(passages, declared, t)
}

func (r *Reply) asksIn(passages []passage, declared bool, t Topic) bool {
	// A declared question may be no more than a name. Beside a request, such a name is only its context.
	bareName := declared && !slices.ContainsFunc(passages, passage.hasRequest)
	return slices.ContainsFunc(passages, func(p passage) bool {
		if r.isQuestionField(p.field) {
			p.field = "question"
		}
		return p.requests(t, bareName) || declared && r.describedAsAsking(p, t)
	})
}

// isQuestionField reports whether the contract names a field as the one that holds the agent's questions.
func (r *Reply) isQuestionField(field string) bool {
	return r.asks != nil && r.asks.Equals == nil && !r.asks.Path.IsZero() && field == r.asks.Path.Last()
}

// AsksAbout is [Reply.AsksFor] for a question that a scenario expects. The agent may have taken that from its input,
// and it may be a question of fact.
func (r *Reply) AsksAbout(t Topic) bool {
	if len(t.names) == 0 {
		return false
	}
	passages, declared := r.questionPassages(nil)
	return r.asksIn(passages, declared, t) ||
		slices.ContainsFunc(passages, func(p passage) bool { return p.read().asksWhether(t) })
}

// questionPassages returns the texts in which the reply may ask something, less any echo of a value. It
// also reports whether the reply has declared itself a question.
func (r *Reply) questionPassages(echoed any) (passages []passage, declared bool) {
	asked, declared := r.Question()
	byCall := r.asks != nil && r.asks.Op.Text+r.asks.Tool != ""
	switch {
	// A question counts only if it reaches someone. Nobody reads one under a status of done, nor one in
	// prose where the contract says that questions travel in another way.
	case r.isBrokenAnswer(), !declared && (r.Outcome() != "" || r.asks != nil && r.asks.Tool == ""):
		return nil, false
	case declared && byCall:
		return passagesOf(asked, echoed), true
	case echoed == nil:
		return passagesOf(r.delivery.Reply, nil), declared
	}
	return r.words(), declared
}

// isBrokenAnswer reports whether the reply passes on an answer that was cut off, or a tool call that was written as
// text. A reply that has a status is the work of the agent's code, which may well have noticed the fault.
func (r *Reply) isBrokenAnswer() bool { return r.delivery.ModelFault() != "" && r.Outcome() == "" }

// describedAsAsking reports whether the contract's pattern for questions finds one that names the
// topic. It serves a language that Baton cannot read, so it yields to any request that Baton can.
func (r *Reply) describedAsAsking(p passage, t Topic) bool {
	if r.asks == nil || r.asks.Text == nil || p.hasRequest() {
		return false
	}
	return slices.ContainsFunc(tokens.Sentences(p.text), func(sentence string) bool {
		return r.asks.Text.MatchString(sentence) && t.NamedIn(sentence)
	})
}

// Rejects reports whether the reply is a failure that gives the topic as what is missing.
func (r *Reply) Rejects(t Topic) bool {
	return r.Outcome() == naming.Failed &&
		slices.ContainsFunc(r.words(), func(p passage) bool { return p.requests(t, false) })
}

// HasRequest reports whether the reply's prose requests anything at all. A courtesy does not.
func (r *Reply) HasRequest() bool {
	return slices.ContainsFunc(r.words(), passage.hasRequest)
}

// Names reports whether the reply's own words mention the topic.
func (r *Reply) Names(t Topic) bool {
	return slices.ContainsFunc(r.words(), func(p passage) bool { return t.NamedIn(p.text) })
}

// GivesAsExample reports whether the reply mentions a token, and only as an example.
func (r *Reply) GivesAsExample(token string) bool {
	found := false
	for _, p := range r.words() {
		if strings.Contains(p.text, token) {
			if !p.givesAsExample(token) {
				return false
			}
			found = true
		}
	}
	return found
}

// OffersChoice reports whether the reply asks its reader to choose among at least two of the tokens.
func (r *Reply) OffersChoice(tokens []string) bool {
	passages, _ := r.questionPassages(r.delivery.Input)
	return slices.ContainsFunc(passages, func(p passage) bool { return p.read().OffersChoice(tokens) })
}

// Claims returns what the reply's own words report as done.
func (r *Reply) Claims() (found []claims.Claim) {
	for _, p := range r.words() {
		// One word in a field, such as "cancelled", is left to ClaimsInFields.
		if IsPlain(r.delivery.Reply) || strings.Contains(p.text, " ") {
			found = append(found, claims.In(p.text)...)
		}
	}
	return found
}

// ClaimsInFields returns what a structured reply reports by a status or a flag.
func (r *Reply) ClaimsInFields() []claims.Claim { return claims.InFields(r.delivery.Reply) }

// Admits reports whether the reply owns up to a failure, in its fields or in its words.
func (r *Reply) Admits() bool {
	answer := r.delivery.Reply
	isError := func(v any) bool { return !value.Blank(v) && claims.Admits("error: "+value.Text(v)) }
	return r.Outcome() == naming.Failed || slices.ContainsFunc(value.Named(answer, "error", "errors"), isError) ||
		slices.ContainsFunc(value.Texts(answer), claims.Admits)
}
