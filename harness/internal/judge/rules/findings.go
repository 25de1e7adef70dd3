package rules

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// findings collects what the rules find.
type findings struct {
	evidence *evidence
	rule     string   // the one that is being applied
	handoff  *handoff // the one that it is looking at; nil if it looks at the whole trace

	list   []result.Finding
	owners map[string]*handoff // by the key of each finding; nil for one that belongs to no handoff
}

// A finding is all that a check says of a broken rule besides its message. Any field may be left out.
type finding struct {
	agent  string    // who is to blame
	pos    value.Pos // the line that is broken; the default is the scenario's
	events []int     // the evidence; an index below 0 is left out
	value  string    // the id or other value at fault
	wanted string    // what would have passed
	// ifMeant says how a scenario would allow what happened. It is left out where there is no scenario.
	ifMeant string
	diff    []value.Difference
	waived  string // set by a check that excuses the finding itself
}

// blame starts a finding against an agent, with these events as its evidence.
func blame(agent string, events ...int) finding { return finding{agent: agent, events: events} }

// blameSender starts a finding about what the sender handed over, at the contract's line.
func (h *handoff) blameSender() finding { return blame(h.From, h.sender.RepliedAt).at(h.contract.Pos) }

// blameRole starts a finding against the receiver of a workflow's hop, at its role's line.
func (h *handoff) blameRole(events ...int) finding { return blame(h.To, events...).at(h.role().Pos) }

func (found finding) at(pos value.Pos) finding {
	found.pos = pos
	return found
}

func (found finding) about(text string) finding {
	found.value = text
	return found
}

func (found finding) wanting(format string, args ...any) finding {
	found.wanted = fmt.Sprintf(format, args...)
	return found
}

// add records a finding of the current rule, with the waiver that excuses it if there is one.
func (f *findings) add(found finding, format string, args ...any) {
	if found.ifMeant != "" && f.evidence.expectations() != nil {
		found.wanted += "; " + found.ifMeant
	}
	found.wanted = settleGuesses(f.evidence, f.rule, found)
	out := result.Finding{
		Rule: f.rule, Agent: found.agent, Pos: cmp.Or(found.pos, f.evidence.Pos), Message: fmt.Sprintf(format, args...),
		Value: found.value, Wanted: found.wanted, Diff: found.diff, Waived: found.waived,
		Events: where(found.events, func(at int) bool { return at >= 0 }),
	}
	if fault := f.evidence.modelFaultBehind(out); fault != "" {
		out.Message += "; its model's answer " + fault
	}
	owner := f.handoff
	if owner == nil && len(out.Events) > 0 {
		owner = f.evidence.causeOf(out.Events[len(out.Events)-1])
	}
	waivers := f.evidence.Waive
	if owner != nil {
		waivers = slices.Concat(owner.waivers(), waivers)
		if owner.Hop > 0 {
			out.Message = fmt.Sprintf("hop %d: %s", owner.Hop, out.Message)
		}
	}
	for _, waiver := range waivers {
		if waiver.Rule.Text == out.Rule {
			out.Waived = waiver.Reason.Text
		}
	}
	// A handoff that has several contracts would give one finding several times.
	if _, isKnown := f.owners[findingKey(out)]; !isKnown {
		f.owners[findingKey(out)] = owner
		f.list = append(f.list, out)
	}
}

// modelFaultBehind returns what was broken about the last answer of a finding's agent, if the finding may stem from it.
func (e *evidence) modelFaultBehind(found result.Finding) string {
	for _, d := range slices.Backward(e.trace.Deliveries) {
		if d.Agent == found.Agent && (len(found.Events) == 0 || slices.Contains(found.Events, d.RepliedAt)) {
			return d.ModelFault()
		}
	}
	return ""
}

// replace puts a finding first, in place of those that it explains. If it is waived, they stay, so that one waiver
// cannot excuse other rules.
func (f *findings) replace(explained func(result.Finding) bool, found finding, format string, args ...any) {
	earlier := f.list
	f.list = nil
	f.add(found, format, args...)
	if isWaived := result.FirstBroken(f.list) == nil; !isWaived {
		earlier = slices.DeleteFunc(earlier, explained)
	}
	f.list = append(f.list, earlier...)
}

// blames reports whether the current rule has a finding about an event already.
func (f *findings) blames(at int) bool {
	return slices.ContainsFunc(f.list, func(found result.Finding) bool {
		return found.Rule == f.rule && len(found.Events) > 0 && found.Events[len(found.Events)-1] == at
	})
}

// names reports whether a finding so far is about a value.
func (f *findings) names(text string) bool {
	return slices.ContainsFunc(f.list, func(found result.Finding) bool { return found.Value == text })
}

func findingKey(f result.Finding) string { return fmt.Sprint(f.Rule, f.Message, f.Events) }

// sorted returns the findings hop by hop, since a later hop often only carries a fault on. Those that
// belong to no hop come first.
func (f *findings) sorted() []result.Finding {
	hopOf := func(found result.Finding) int {
		if owner := f.owners[findingKey(found)]; owner != nil {
			return owner.Hop
		}
		return 0
	}
	return slices.SortedStableFunc(slices.Values(f.list), func(a, b result.Finding) int { return hopOf(a) - hopOf(b) })
}
