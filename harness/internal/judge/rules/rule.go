package rules

import "slices"

// Rule is one way in which a handoff fails. Its texts are Markdown, and make up docs/rules.md.
type Rule struct {
	Name string
	Doc  string // when it is broken
	Cure string // what to change

	checks []check
}

// all lists the rules, in the order in which their findings are reported.
var all = []Rule{
	modelMiss, mockMiss, outsideCall, crashed, noHandoff, doubleHandoff, badRoute, schema, missingID, notDelivered,
	inventedID, wrongRecord, didNotAsk, needlessQuestion, repeatedQuestion, lostApproval, lostFact,
	prematureHandoff, inventedValue, unreportedAction, falseClaim, repeatedAction, overLimit, unapprovedAction,
	relitigatedDecision, ignoredQuestion, outOfScope, badCall, leak, contextBleed, overSharing, overBudget,
	incompleteReturn, falseProvenance, danglingReference, acceptedVersion, expectation, golden, unusedTurn,
	outsideRole, lostUpdate, artifactFork, circularDelegation, tooManyHops, swallowedQuestion, lostResult,
}

// A check is one way to break a rule. Exactly one of its functions is set.
type check struct {
	needs  need
	unless need // a handoff that has any of this evidence is skipped
	when   stage
	blames culprit

	// onTrace looks at the whole trace, once.
	onTrace func(*evidence, *findings)
	// onHandoff looks at each handoff, once for each of its contracts.
	onHandoff func(*handoff, *findings)
}

// A need is a set of kinds of evidence. A check is skipped unless all that it needs is there.
type need uint

const (
	// These belong to the whole trace.

	calls    need = 1 << iota // the agents' calls were seen
	records                   // the records behind those calls are known
	task                      // a workflow's task ran to its end
	wholeRun                  // no replay stopped short of the end

	// These belong to one handoff.

	contract     // a contract covers it
	namedCalls   // a call to any operation that its contract names would have been seen
	expectations // a scenario says what must come of it
	goldenFiles  // it is to be compared with a golden
	content      // something was handed over, and the sender made it in this run
	sendersWork  // the sender's calls before the handoff were seen
	sendersReply // the content is the sender's own reply, and not a message that a workflow built
	transcript   // the content is the receiver's first model request, and no message that was made for it
	finalReply   // the receiver had all that it needs, and came to a reply without crashing
	fromUser     // no agent sent it: it is the user's words
	step         // it is a hop of a task, whose routing and writes are known
)

// A stage says in which traces a check runs.
type stage int

const (
	// normally is every trace in which the models answered.
	normally stage = iota
	// always also covers a trace in which a model request had no answer.
	always
	// ifSound is a trace that has broken no rule so far. It suits a check whose finding would only be
	// the consequence of another, as an unused stub is of a crash.
	ifSound
	// afterAll comes after all others, for a check that looks at their findings.
	afterAll
)

func (r Rule) apply(current stage, e *evidence, found *findings) {
	found.rule = r.Name
	for _, c := range r.checks {
		switch {
		case c.when != current:
		case c.onTrace != nil && c.needs&^e.has == 0 && e.canBlame(c, nil):
			found.handoff = nil
			c.onTrace(e, found)
		case c.onHandoff != nil:
			for _, h := range e.handoffs {
				if c.needs&^h.has == 0 && c.unless&h.has == 0 && e.canBlame(c, h) {
					found.handoff = h
					c.onHandoff(h, found)
				}
			}
		}
	}
}

// All lists the rules, in the order in which their findings are reported.
func All() []Rule { return slices.Clone(all) }

// Names lists the rules' names.
func Names() (names []string) {
	for _, rule := range all {
		names = append(names, rule.Name)
	}
	return names
}
