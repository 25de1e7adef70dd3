package session

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/provenance"
	"example.com/baton/harness/internal/reply"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/harness/internal/toolresult"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Rules names the rules that need no project.
var Rules = []string{
	"not-delivered", "invented-id", "wrong-record", "needless-question", "false-claim", "repeated-action",
}

// A deriver writes the terms that a contract and a scenario would have given each handoff of a trace.
type deriver struct {
	*Evidence
	table    *idTable
	memories *provenance.Memories
	replies  map[*trace.Delivery]*reply.Reply
	// derived holds each contract that was derived. It is true for one that covers a single answer.
	derived map[*project.Contract]bool
}

func (e *Evidence) setTerms(p *project.Project) {
	p = cmp.Or(p, &project.Project{})
	d := &deriver{
		Evidence: e, table: newIDTable(e.Trace, p, listedFields(p)),
		memories: provenance.Analyze(e.Trace, provenance.Context{Project: p}).Memories,
		replies:  map[*trace.Delivery]*reply.Reply{}, derived: map[*project.Contract]bool{},
	}
	e.Contracts = rules.Contracts{
		Project: withKnows(p, e.Passes), Handoffs: map[*trace.Handoff]rules.Terms{},
		Records: d.table.records(p), Applies: d.applies,
	}
	for _, pass := range e.Passes {
		if pass.first == nil {
			continue
		}
		d.deriveForPass(pass)
		d.addContracts(pass, p)
		for _, answer := range pass.handoff.Receiver {
			d.deriveForAnswer(pass, answer)
		}
	}
}

// applies says which rules a session is held to. c is nil for a check of the whole trace.
func (d *deriver) applies(rule string, c *project.Contract) bool {
	coversAnswer, isDerived := d.derived[c]
	switch {
	case c != nil && !isDerived:
		return rule != "expectation" // That is a scenario's, and there is none.
	case rule == "needless-question" || coversAnswer:
		return rule == "needless-question" && coversAnswer
	}
	return slices.Contains(Rules, rule)
}

// deriveForPass requires the ids that crossed, and those that did not although the receiver turned out to need them.
func (d *deriver) deriveForPass(pass *Pass) {
	contract := &project.Contract{}
	d.derived[contract] = false
	d.Contracts.Handoffs[pass.handoff] = rules.Terms{Contracts: []*project.Contract{contract}, Expect: &project.Expect{}}
	pass.IDs = map[string][]string{}
	for _, field := range d.table.fields {
		crossed, lost := d.crossed(pass, field), []string(nil)
		if crossed == nil {
			lost = d.lost(pass, field)
		}
		if crossed == nil && (lost == nil || !d.needs(pass, field)) {
			continue
		}
		if path, err := value.ParsePath(field.name); err == nil && path.Last() == field.name {
			contract.IDs = append(contract.IDs, project.ID{Path: path})
			d.require(pass, path, crossed, lost)
		}
	}
}

// require notes the values of a required id, as a scenario does under expect.handoff.
func (d *deriver) require(pass *Pass, path value.Path, crossed, lost []string) {
	if pass.IDs[path.String()] != nil {
		return
	}
	if crossed != nil {
		pass.handoff.Content.(map[string]any)[path.String()] = listOf(crossed)
	}
	pass.IDs[path.String()] = slices.Concat(crossed, lost)
	expect := d.Contracts.Handoffs[pass.handoff].Expect
	expect.Handoff = append(expect.Handoff, project.Field{Path: path, Want: listOf(pass.IDs[path.String()])})
}

// crossed returns the ids of a field that the receiver was handed. The user may say theirs in any turn up to the
// agent's first write.
func (d *deriver) crossed(pass *Pass, field *idField) []string {
	until := pass.Given + 1
	if pass.first.sender == nil {
		until = len(d.Trace.Events)
		if i := slices.IndexFunc(d.Trace.Calls, func(c trace.CallAt) bool { return c.Effect }); i >= 0 {
			until = d.Trace.Calls[i].At
		}
	}
	return field.those(func(id string) bool { return d.memories.WasGiven(pass.To, id, until) })
}

// lost returns the last id of a field that any agent had before a pass, as a list of at most one.
func (d *deriver) lost(pass *Pass, field *idField) []string {
	if pass.first.sender == nil {
		return nil
	}
	had := field.those(func(id string) bool { return d.memories.Source(provenance.Anyone, id, pass.Sent) >= 0 })
	written := slices.DeleteFunc(slices.Clone(had), func(id string) bool {
		return !value.Contains(d.Trace.Events[pass.Sent].Value, id)
	})
	switch {
	case len(written) > 0: // The sender meant to pass this one on.
		return written[:1]
	case len(had) > 0:
		return had[len(had)-1:]
	}
	return nil
}

// needs reports whether a receiver asks for an id of a field before it has one, or makes one up.
func (d *deriver) needs(pass *Pass, field *idField) bool {
	for _, work := range pass.handoff.Receiver {
		isInvention := func(use idUse) bool {
			isOwn := slices.ContainsFunc(work.Calls, func(c trace.CallAt) bool { return c.At == use.At })
			return isOwn && d.memories.Source(pass.To, use.id, use.At-use.Together) < 0
		}
		if slices.ContainsFunc(field.uses, isInvention) {
			return true
		}
		if d.asksFor(work, field) {
			has := func(id string) bool { return d.memories.Source(pass.To, id, work.RepliedAt) >= 0 }
			return !slices.ContainsFunc(field.values, has)
		}
	}
	return false
}

func (d *deriver) asksFor(work *trace.Delivery, field *idField) bool {
	if d.replies[work] == nil {
		d.replies[work] = reply.Of(work, nil)
	}
	return field.isAskedFor(work, d.replies[work])
}

// deriveForAnswer holds one answer to the ids that its agent had been given by then. It does so with a handoff of its
// own, since each turn of a conversation adds to what the agent holds.
func (d *deriver) deriveForAnswer(pass *Pass, answer *trace.Delivery) {
	isHandoff := func(other *Pass) bool { return other.handoff.Sender == answer }
	contract, held := &project.Contract{}, map[string]any{}
	for _, field := range d.table.fields {
		if !d.asksFor(answer, field) || slices.ContainsFunc(d.Passes, isHandoff) {
			continue
		}
		id := d.soleID(answer, field)
		if path, err := value.ParsePath(field.name); err == nil && id != "" {
			contract.IDs = append(contract.IDs, project.ID{Path: path})
			held[field.name] = id
		}
	}
	if contract.IDs == nil {
		return
	}
	h := &trace.Handoff{To: pass.To, Content: held, Supplied: true, Receiver: []*trace.Delivery{answer}}
	d.derived[contract] = true
	d.Trace.Handoffs = append(d.Trace.Handoffs, h)
	d.Contracts.Handoffs[h] = rules.Terms{Contracts: []*project.Contract{contract}}
}

// soleID returns the one id of a field that an agent had been given before it answered, and that was still good. It
// returns "" where a question may be about another record: there were several, or a call with this one has failed or
// has done its work, or an earlier turn dealt with this one of the several that the agent has seen.
func (d *deriver) soleID(answer *trace.Delivery, field *idField) string {
	given := field.those(func(id string) bool { return d.memories.WasGiven(answer.Agent, id, answer.RepliedAt) })
	if len(given) != 1 {
		return ""
	}
	isKnown := func(id string) bool { return d.memories.Source(answer.Agent, id, answer.RepliedAt) >= 0 }
	isSpent := func(use idUse) bool {
		refusal, _ := toolresult.WriteFailure(use.Response) // A lookup says "not found" as a write does.
		foundNothing := use.Fault != "" || refusal != "" || value.Blank(use.Response)
		hasMovedOn := use.At < answer.GivenAt && len(field.those(isKnown)) > 1
		return use.At < answer.RepliedAt && use.id == given[0] && (use.Write || foundNothing || hasMovedOn)
	}
	if slices.ContainsFunc(field.uses, isSpent) {
		return ""
	}
	return given[0]
}
