package learn

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/audit"
	"example.com/baton/harness/internal/author/discover"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// draftHandoff gives the scenario its contract, and the values of that contract's ids.
func (l *traceLearner) draftHandoff(draft *scenarioDraft, pass *audit.Pass) (err error) {
	from, to := l.agents[pass.First.Sender.Exchange], l.agents[pass.First.Exchange]
	var missed []string
	if l.app != nil {
		missed = pass.Missed
	}
	contract := l.draftContract(from, to, missed...)
	if l.app == nil && contract.known == nil {
		return value.Usage("the project has no contract from %s to %s", from, to).
			WithFix("draft one with: baton learn %s %s --input TEXT", from, to)
	}
	draft.contract = contract.name
	isReceivers := func(c trace.CallAt) bool { return c.Agent == pass.To }
	if len(l.judgement.Findings) == 0 && !slices.ContainsFunc(l.evidence.Trace.Calls, isReceivers) {
		draft.expect["calls"] = []any{} // It was right to call nothing.
	}
	if l.app == nil {
		return nil // The sender's own message holds the ids.
	}
	ids := l.idsOf(pass)
	if contract.known != nil {
		if ids, err = l.requiredOf(contract.known, pass, ids); err != nil {
			return err
		}
	}
	for i, id := range ids {
		ids[i].Values = value.AsList(l.standIns.Value(id.Values))
	}
	contract.expectIDs(draft, ids)
	return nil
}

// idsOf returns the ids that the receiver took from the handoff for its own calls, and those that it missed.
func (l *traceLearner) idsOf(pass *audit.Pass) []discover.ID {
	h := discover.Handoff{Events: l.evidence.Trace.Events, To: pass.To, Given: pass.Given}
	h.Turns, _ = l.evidence.UserTurns()
	ids := slices.DeleteFunc(discover.IDs(h), func(id discover.ID) bool { return !id.Crossed })
	for _, field := range pass.Missed {
		if had := pass.Handoff.Needed[field]; had != nil && !slices.ContainsFunc(ids, isOfKind(field)) {
			ids = append(ids, discover.ID{Name: field, Values: []any{had[0]}})
		}
	}
	slices.SortFunc(ids, func(a, b discover.ID) int { return strings.Compare(a.Name, b.Name) })
	return ids
}

func isOfKind(field string) func(discover.ID) bool {
	return func(id discover.ID) bool { return naming.Kind(id.Name) == naming.Kind(field) }
}

// requiredOf returns a contract's ids with their likeliest values: those that the receiver used, or else one that was
// or should have been handed over, or else one that came later.
func (l *traceLearner) requiredOf(c *project.Contract, pass *audit.Pass, used []discover.ID) ([]discover.ID, error) {
	var ids []discover.ID
	for _, required := range c.IDs {
		id := discover.ID{Name: required.Path.String()}
		others := slices.Concat(pass.Handoff.Needed[id.Name], l.evidence.IDsOf(id.Name))
		switch i := slices.IndexFunc(used, isOfKind(id.Name)); {
		case i >= 0:
			id.Values = used[i].Values
		case others != nil:
			id.Values = []any{others[0]}
		default:
			const problem = "the contract %s requires %s, but no tool in the trace has such an id"
			return nil, value.Usage(problem, c.Name, id.Name).
				WithFix("learn from a trace that has one, or take it out of the contract's ids")
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// draftWithoutHandoff puts a trace in which one agent did all the work under a contract of which it is the sender.
func (l *traceLearner) draftWithoutHandoff(draft *scenarioDraft) error {
	agent := l.agents[l.session.Exchanges[0]]
	if !l.isAgent(agent) {
		return value.Usage("the trace %s shows no prompt and no tools by which to recognise its agents", l.id).
			WithFix("list them under the app's agents, by the names that the trace gives them")
	}
	for _, name := range project.Names(l.project.Contracts) {
		if l.app != nil && l.project.Contracts[name].From.Text == agent {
			draft.contract = name
			return nil
		}
	}
	return value.Usage("the trace %s has no handoff, and no contract of an app starts at %s", l.id, agent).
		WithFix("learn from a trace with a handoff first")
}
