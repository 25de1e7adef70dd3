package rules

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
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

// A finding is a broken rule, as a check describes it. Only the message is required.
type finding struct {
	agent   string    // who is to blame
	pos     value.Pos // the line that is broken; the default is the scenario's
	events  []int     // the evidence; an index below 0 is left out
	message string
	value   string // the id or other value at fault
	wanted  string // what would have passed
	// ifMeant says how a scenario would allow what happened. It is left out where there is no scenario.
	ifMeant string
	diff    []value.Difference
	waived  string // set by a check that excuses the finding itself
}

// add records a finding of the current rule, with the waiver that excuses it if there is one.
func (f *findings) add(found finding) {
	if found.ifMeant != "" && f.evidence.expectations() != nil {
		found.wanted += "; " + found.ifMeant
	}
	found.wanted = settleGuesses(f.evidence, f.rule, found)
	out := result.Finding{
		Rule: f.rule, Agent: found.agent, Pos: cmp.Or(found.pos, f.evidence.Pos), Message: found.message,
		Value: found.value, Wanted: found.wanted, Diff: found.diff, Waived: found.waived,
		Events: slices.DeleteFunc(found.events, func(at int) bool { return at < 0 }),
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
func (f *findings) replace(explained func(result.Finding) bool, found finding) {
	earlier := f.list
	f.list = nil
	f.add(found)
	if isWaived := result.FirstBroken(f.list) == nil; !isWaived {
		earlier = slices.DeleteFunc(earlier, explained)
	}
	f.list = append(f.list, earlier...)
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

// eventsOf returns the indexes of the calls' events.
func eventsOf(calls []trace.CallAt) []int {
	events := make([]int, len(calls))
	for i, c := range calls {
		events[i] = c.At
	}
	return events
}
