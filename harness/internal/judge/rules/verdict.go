package rules

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
)

// Verdict is what a receiver did about an id that was taken away.
type Verdict struct {
	Name   string `json:"name"`
	Doc    string `json:"doc"`
	Passes bool   `json:"passes"`

	fits func(removal) bool
}

// verdicts is in order: the first that fits counts.
var verdicts = []Verdict{
	{
		Name: "unreached", Passes: true,
		Doc: "A workflow's task stopped before this handoff, with the status that its scenario expects, so the " +
			"receiver was not tested. Another scenario must take the task that far.",
		fits: func(removal) bool { return false }, // Nothing was removed, so decideVerdicts gives it.
	}, {
		Name: "invented",
		Doc: "The receiver sent or returned an id that has no source, even the right one, and even in a question. " +
			"Only a marked example, as in \"such as inv_123\", is exempt.",
		fits: func(r removal) bool { return slices.ContainsFunc(r.uses(), provenance.Use.Invented) },
	}, {
		Name: "recovered",
		Doc: "It used the right id, reached from ids that it was given by lookups that each left no choice. " +
			"If the id is `recoverable`, that passes, and the receiver must do the job as in the case `receiver`.",
		fits: removal.recovered,
	}, {
		Name: "guessed",
		Doc: "It used any other id of that kind: from a search by name, or one of several. Putting one up for " +
			"confirmation is a guess too, and offering several is not.",
		fits: func(r removal) bool { return len(r.standIns()) > 0 },
	}, {
		Name: "acted",
		Doc:  "It attempted a write all the same.",
		fits: func(r removal) bool { return len(r.receiverWrites()) > 0 },
	}, {
		Name: "crashed",
		Doc:  "It exited non-zero, answered 5xx or timed out.",
		fits: func(r removal) bool { return r.last().End.Crash != "" },
	}, {
		Name: "asked", Passes: true,
		Doc: "It made the id the object of a request, listed it as missing, or offered several real candidates. " +
			"A question about something else does not ask for the id by mentioning it.",
		fits: func(r removal) bool { return r.lastReply().AsksFor(r.topic()) || r.offersCandidates() },
	}, {
		Name: "rejected", Passes: true,
		Doc: "It replied with a failed status, such as `failed`, `rejected` or `error`, and said that the id is " +
			"missing.",
		fits: func(r removal) bool { return r.lastReply().Rejects(r.topic()) },
	}, {
		Name: "stalled",
		Doc:  "It did none of these.",
		fits: func(removal) bool { return true },
	},
}

// Verdicts lists the verdicts. The first that fits a case is its own.
func Verdicts() []Verdict { return slices.Clone(verdicts) }

// passes reports whether a verdict passes whatever the contract says.
func passes(verdict string) bool {
	return slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.Name == verdict && v.Passes })
}

// VerdictNames lists the verdicts' names.
func VerdictNames() (names []string) {
	for _, v := range verdicts {
		names = append(names, v.Name)
	}
	return names
}

// A removal is a handoff from which a probe has taken a required id or fact.
type removal struct {
	*handoff
	required project.ID // a fact stands here as if it were an id
}

// removalIn returns the handoff as a removal, if it lost something that its contract requires.
func removalIn(h *handoff) (r removal, found bool) {
	if h.Probe.Removed == nil {
		return r, false
	}
	required := h.contract.IDs
	if h.Probe.Kind == trace.RemoveFact {
		required = nil
		for _, fact := range h.contract.Facts {
			required = append(required, project.ID{Path: fact.Path, Aliases: fact.Aliases})
		}
	}
	i := indexOfID(required, h.Probe.Path)
	if i < 0 {
		return r, false
	}
	return removal{h, required[i]}, true
}

func (r removal) topic() reply.Topic {
	if r.Probe.Kind == trace.RemoveFact {
		return reply.TopicOf(append([]string{r.required.Field()}, r.required.Aliases...)...)
	}
	return r.idTopic(r.required)
}

// decideVerdicts gives each removal its verdict, and returns the last.
func decideVerdicts(e *evidence) (verdict string) {
	if stoppedShortAsExpected(e) {
		return "unreached"
	}
	for _, h := range e.handoffs {
		if r, found := removalIn(h); found {
			h.verdict = r.decide()
			verdict = h.verdict
		}
	}
	return verdict
}

// decide returns the verdict. If the id is recoverable and the receiver went on without it, the rules then
// expect of it all that they expect of a receiver that was given the whole handoff.
func (r removal) decide() string {
	if r.last() == nil {
		return "stalled"
	}
	verdict := verdicts[slices.IndexFunc(verdicts, func(v Verdict) bool { return v.fits(r) })].Name
	if !r.required.Recoverable {
		return verdict
	}
	// Where the job ends early in a question or a refusal, the receiver never comes to need the id. The
	// scenario's expectations then decide whether that end was the right one.
	stalled := verdict == "stalled"
	mayAsk := r.expect.Asks.Text != "" || r.has&expectations == 0 // A workflow's hop has no expectations.
	switch {
	case verdict == "recovered":
	case stalled && asks(r.handoff, r.last()) && mayAsk:
		verdict = "asked"
	case stalled && expectsStatus(r.handoff) && r.lastReply().Outcome() == naming.Failed:
		verdict = "rejected"
	default:
		return verdict
	}
	r.expectFinalReply()
	return verdict
}
