package author

import (
	"slices"
	"strconv"

	"example.com/baton/harness/internal/audit"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// draftHandoff gives the scenario its contract, and the values of that contract's ids.
func (l *traceLearner) draftHandoff(draft *scenarioDraft, pass *audit.Pass) error {
	sender, receiver := pass.First.Sender.Exchange, pass.First.Exchange
	contract, err := l.contractFor(l.agents[sender], l.agents[receiver], pass)
	if err != nil {
		return err
	}
	draft.contract = contract.name
	isReceivers := func(c trace.CallAt) bool { return c.Agent == pass.To }
	if len(l.findings) == 0 && !slices.ContainsFunc(l.evidence.Trace.Calls, isReceivers) {
		draft.expect["calls"] = []any{} // It was right to call nothing.
	}
	if l.app == nil {
		return nil // The sender's own message holds the ids.
	}
	var fields []string
	if contract.exists {
		for _, id := range l.project.Contracts[contract.name].IDs {
			fields = append(fields, id.Path.String())
		}
	} else {
		fields = l.idsOfReceiver(pass)
		for _, field := range fields {
			contract.ids = append(contract.ids, idDraft{path: field})
		}
		l.additions = append(l.additions, contract.addition())
	}
	values := map[string]any{}
	for _, field := range fields {
		ids := l.valuesOf(pass, field)
		if len(ids) == 0 {
			return usage("the contract %s requires %s, but no tool in the trace has such an id", contract.name, field).
				WithFix("learn from a trace that has one, or take it out of the contract's ids")
		}
		values[field] = l.standIns.Text(ids[0])
	}
	if len(values) > 0 {
		draft.expect["handoff"] = values
	}
	return nil
}

// contractFor returns the project's contract between two agents. It drafts a new one if there is none, or if none
// requires the ids that the receiver missed, since the scenario could not fail on those.
func (l *traceLearner) contractFor(from, to string, pass *audit.Pass) (*contractDraft, error) {
	name := l.shortName(from) + "-to-" + l.shortName(to)
	for _, known := range project.Names(l.project.Contracts) {
		c := l.project.Contracts[known]
		if c.From.Text != from || c.To.Text != to {
			continue
		}
		isUnlisted := func(field string) bool {
			return !slices.ContainsFunc(c.IDs, func(id project.ID) bool {
				return naming.Kind(id.Field()) == naming.Kind(field)
			})
		}
		if l.app == nil || !slices.ContainsFunc(pass.Missed, isUnlisted) {
			return &contractDraft{name: known, from: from, to: to, exists: true}, nil
		}
	}
	if l.app == nil {
		return nil, usage("the project has no contract from %s to %s", from, to).
			WithFix("draft one with: baton learn %s %s --input TEXT", from, to)
	}
	for base, n := name, 2; l.project.Contracts[name] != nil; n++ {
		name = base + "-" + strconv.Itoa(n)
	}
	return &contractDraft{name: name, from: from, to: to}, nil
}

// idsOfReceiver returns the fields whose ids the receiver missed, or took from the handoff for its own calls.
func (l *traceLearner) idsOfReceiver(pass *audit.Pass) (fields []string) {
	for _, field := range project.Names(pass.IDs) {
		if slices.Contains(pass.Missed, field) || len(l.sentBy(pass, field)) > 0 {
			fields = append(fields, field)
		}
	}
	return fields
}

// sentBy returns the ids of a field's kind that the receiver of a pass put into its calls.
func (l *traceLearner) sentBy(pass *audit.Pass, field string) (ids []string) {
	for _, c := range l.evidence.Trace.Calls {
		for _, id := range l.evidence.IDsOf(field) {
			if c.Agent == pass.To && c.At > pass.Given && value.Contains(c.Body, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// valuesOf returns the values that a required id may have, the likeliest first: one that was handed over and used,
// one that was or should have been handed over, and one that came later.
func (l *traceLearner) valuesOf(pass *audit.Pass, field string) []string {
	sent := l.sentBy(pass, field)
	handedAndSent := slices.DeleteFunc(slices.Clone(sent), func(id string) bool {
		return !slices.Contains(pass.IDs[field], id)
	})
	return slices.Concat(handedAndSent, pass.IDs[field], sent, l.evidence.IDsOf(field))
}

// draftWithoutHandoff puts a trace in which one agent did all the work under a contract of which it is the sender.
func (l *traceLearner) draftWithoutHandoff(draft *scenarioDraft) error {
	agent := l.agents[l.session.Exchanges[0]]
	if !l.isAgent(agent) {
		return usage("the trace %s shows no prompt and no tools by which to recognise its agents", l.id).
			WithFix("list them under the app's agents, by the names that the trace gives them")
	}
	for _, name := range project.Names(l.project.Contracts) {
		if l.app != nil && l.project.Contracts[name].From.Text == agent {
			draft.contract = name
			return nil
		}
	}
	return usage("the trace %s has no handoff, and no contract of an app starts at %s", l.id, agent).
		WithFix("learn from a trace with a handoff first")
}
