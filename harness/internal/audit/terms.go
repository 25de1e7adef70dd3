package audit

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// A deriver states, for each handoff of a trace, the ids that a scenario would have given.
type deriver struct {
	*Evidence
	memories *provenance.Memories
	replies  map[*trace.Delivery]*reply.Reply
}

func (e *Evidence) setTerms(p *project.Project) {
	e.table = newIDTable(e.Trace, p, listedFields(p))
	d := &deriver{
		Evidence: e,
		memories: provenance.Analyze(e.Trace, provenance.Context{Project: p}).Memories,
		replies:  map[*trace.Delivery]*reply.Reply{},
	}
	e.Contracts = rules.Contracts{
		Project: withKnows(p, e.Passes), Handoffs: map[*trace.Handoff]rules.Terms{},
		Records: d.table.records(p),
	}
	for _, pass := range e.Passes {
		if pass.First == nil {
			continue
		}
		d.deriveForPass(pass)
		d.addContracts(pass, p)
		d.deriveForAnswers(pass)
	}
}

// deriveForPass requires the ids that crossed, and those that did not although the receiver turned out to need them.
func (d *deriver) deriveForPass(pass *Pass) {
	pass.Handoff.Needed = map[string][]string{}
	for _, field := range d.table.fields {
		crossed, lost := d.crossed(pass, field), []string(nil)
		if crossed == nil {
			lost = d.lost(pass, field)
		}
		if crossed == nil && (lost == nil || !d.needs(pass, field)) {
			continue
		}
		if path, err := value.ParsePath(field.name); err == nil && path.Last() == field.name {
			d.require(pass, path, crossed, lost)
			if lost != nil {
				pass.Missed = append(pass.Missed, field.name)
			}
		}
	}
}

// require notes the values of a required id, as a scenario does under expect.handoff.
func (d *deriver) require(pass *Pass, path value.Path, crossed, lost []string) {
	needed := pass.Handoff.Needed
	if needed[path.String()] != nil {
		return
	}
	if crossed != nil {
		pass.Handoff.Content.(map[string]any)[path.String()] = listOf(crossed)
	}
	needed[path.String()] = slices.Concat(crossed, lost)
}

// crossed returns the ids of a field that the receiver was handed. If the call that handed over names some, the
// others only stand by. The user's ids matter only for a write, and may come in any turn before the first.
func (d *deriver) crossed(pass *Pass, field *idField) []string {
	until := pass.Given + 1
	if pass.First.Sender == nil {
		i := slices.IndexFunc(d.Trace.Calls, func(c trace.CallAt) bool { return c.Effect })
		if i < 0 {
			return nil
		}
		until = d.Trace.Calls[i].At
	}
	given := d.given(pass, field, until)
	isUnnamed := func(id string) bool { return !value.Contains(pass.Handoff.Delegation, id) }
	if named := slices.DeleteFunc(slices.Clone(given), isUnnamed); len(named) > 0 {
		return named
	}
	return given
}

// given returns the ids of a field that a pass's receiver was given before an event.
func (d *deriver) given(pass *Pass, field *idField, before int) []string {
	return field.those(func(id string) bool { return d.memories.WasGiven(pass.To, id, before) })
}

// lost returns an id of a field that any agent had before a pass, as a list of at most one. Of several, it takes the
// one that the work was about, or else the last.
func (d *deriver) lost(pass *Pass, field *idField) []string {
	if pass.First.Sender == nil {
		return nil
	}
	had := field.those(func(id string) bool { return d.memories.Source(provenance.Anyone, id, pass.Sent) >= 0 })
	isUsedLater := func(id string) bool {
		return slices.ContainsFunc(field.uses, func(use idUse) bool { return use.id == id && use.At > pass.Sent })
	}
	isWritten := func(id string) bool { return value.Contains(pass.Handoff.Written, id) }
	for _, isMeant := range []func(string) bool{isUsedLater, isWritten} {
		if i := slices.IndexFunc(had, isMeant); i >= 0 {
			return had[i : i+1]
		}
	}
	if had == nil {
		return nil
	}
	return had[len(had)-1:]
}

// needs reports whether a receiver asks for an id of a field before it has one, or makes one up.
func (d *deriver) needs(pass *Pass, field *idField) bool {
	for _, work := range pass.Handoff.Receiver {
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

// asksFor reports whether a reply asks for an id, as "What is your order number?" does for order_id.
func (d *deriver) asksFor(work *trace.Delivery, field *idField) bool {
	if d.replies[work] == nil {
		d.replies[work] = reply.Of(work, nil)
	}
	return slices.Contains(d.table.mayBeNamedIn(work.Reply), field) &&
		d.replies[work].AsksFor(reply.IDTopic(field.name))
}
