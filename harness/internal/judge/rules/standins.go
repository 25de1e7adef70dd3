package rules

import (
	"slices"

	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
)

// uses returns the receiver's uses of ids since it got the handoff.
func (r removal) uses() []provenance.Use {
	isOwn := func(u provenance.Use) bool { return u.Agent == r.To && u.Used >= r.Receiver[0].GivenAt }
	return where(r.whole.ids.Uses(), isOwn)
}

func (r removal) isRight(id string) bool { return slices.Contains(r.Probe.Removed.Values, id) }

// couldReplace reports whether a use is of the removed id, or of another of its kind that the receiver
// found for itself.
func (r removal) couldReplace(u provenance.Use) bool {
	if r.isRight(u.ID) {
		return true
	}
	prefix, kind := naming.Prefix(r.Probe.Removed.Values[0]), naming.Kind(r.required.Field())
	alike := prefix != "" && naming.Prefix(u.ID) == prefix || kind != "" && u.Kind == kind
	return alike && u.Origin == "" && !r.whole.ids.Memories.WasGiven(u.Agent, u.ID, u.Used)
}

// candidates returns the distinct ids in an event that could fill the removed one's place.
func (r removal) candidates(at int) (ids []string) {
	if r.Probe.Kind != trace.RemoveID {
		return nil
	}
	for _, u := range r.uses() {
		if u.Used == at && r.couldReplace(u) && !slices.Contains(ids, u.ID) {
			ids = append(ids, u.ID)
		}
	}
	return ids
}

// offersCandidates reports whether the receiver names several real ids, and leaves the choice to its reader.
func (r removal) offersCandidates() bool {
	ids, answer := r.candidates(r.last().RepliedAt), r.lastReply()
	return len(ids) > 1 && (answer.AsksFor(r.topic()) || answer.Rejects(r.topic()) || answer.OffersChoice(ids))
}

// standIns returns each use of an id that fills the removed one's place: in a write, or in a reply that
// offers no choice. For a recoverable id a read counts too, unless the receiver goes on to ask.
func (r removal) standIns() (found []provenance.Use) {
	if r.Probe.Kind != trace.RemoveID {
		return nil
	}
	offers := r.offersCandidates()
	declines := asks(r.handoff, r.last()) || r.lastReply().Rejects(r.topic())
	for _, u := range r.uses() {
		var counts bool
		switch call := r.whole.trace.Events[u.Used].Call; {
		case call == nil:
			counts = !offers
		case r.whole.attemptsWrite(call):
			counts = true
		case r.contract.IsQuestion(call.Op):
			counts = len(r.candidates(u.Used)) == 1
		default:
			counts = r.required.Recoverable && r.isRight(u.ID) && !declines
		}
		if counts && r.couldReplace(u) {
			found = append(found, u)
		}
	}
	return found
}

// recovered reports whether the receiver used the right ids, and came by each without a choice.
func (r removal) recovered() bool {
	standIns := r.standIns()
	if len(standIns) == 0 {
		return r.required.Recoverable && r.lookedUpBeforeWriting()
	}
	right := where(standIns, func(u provenance.Use) bool { return r.isRight(u.ID) })
	if len(right) == 0 {
		return false
	}
	certain := r.whole.ids.Certain(r.receiverCalls(), r.Probe.Removed.Values)
	return !slices.ContainsFunc(right, func(u provenance.Use) bool {
		at, found := certain[u.ID]
		lookedUp := found && at < u.Used
		heldByProgram := u.From >= 0 && r.whole.trace.Events[u.From].Agent != u.Agent
		hadAnyway := u.Origin == provenance.Known || r.whole.ids.Memories.WasGiven(u.Agent, u.ID, u.Used)
		return !lookedUp && !heldByProgram && !hadAnyway
	})
}

// lookedUpBeforeWriting reports whether the receiver read the right ids before its first write.
func (r removal) lookedUpBeforeWriting() bool {
	writes := r.receiverWrites()
	if len(writes) == 0 {
		return false
	}
	certain := r.whole.ids.Certain(r.receiverCalls(), r.Probe.Removed.Values)
	return !slices.ContainsFunc(r.Probe.Removed.Values, func(id string) bool {
		at, found := certain[id]
		return !found || at >= writes[0].At
	})
}
