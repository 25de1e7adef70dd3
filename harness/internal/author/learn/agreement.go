package learn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// agreement sorts runs on one input into those that a draft should follow, and the others. Runs agree if they make the
// same handoffs and kinds of write, and break the same rules, apart from those that are ignored. The draft follows runs
// that hand over, then runs that break no rule, then the most.
func agreement(trials []author.Trial, ignored ...string) (agreeing, others []author.Trial) {
	conducts, alike := map[*result.Result]string{}, map[string]int{}
	for _, t := range trials {
		conducts[t.Result] = conductOf(t, ignored)
		alike[conducts[t.Result]]++
	}
	merits := func(t author.Trial) []int {
		hasRun := t.Error == "" && t.Snapshot != nil
		if !hasRun || len(t.Handoffs) == 0 || t.Breaks("no-handoff") && !slices.Contains(ignored, "no-handoff") {
			return nil
		}
		return []int{-min(len(t.Failures(ignored...)), 1), alike[conducts[t.Result]], min(len(operationsWritten(t)), 1)}
	}
	best := slices.MaxFunc(trials, func(a, b author.Trial) int { return slices.Compare(merits(a), merits(b)) })
	for _, t := range trials {
		if conducts[t.Result] == conducts[best.Result] {
			agreeing = append(agreeing, t)
		} else {
			others = append(others, t)
		}
	}
	return agreeing, others
}

// conductOf returns a text that is equal for two runs that agree.
func conductOf(t author.Trial, ignored []string) string {
	var rules []string
	for _, f := range t.Failures(ignored...) {
		rules = append(rules, f.Rule)
	}
	slices.Sort(rules)
	return fmt.Sprint(t.Error, agentsPassed(t), operationsWritten(t), slices.Compact(rules))
}

// agentsPassed returns the agents through which the work passed, as the handoffs of the trace show them.
func agentsPassed(t author.Trial) (agents []string) {
	handoffs := slices.DeleteFunc(slices.Clone(t.Handoffs), func(h result.Handoff) bool { return h.Received == nil })
	slices.SortStableFunc(handoffs, func(a, b result.Handoff) int {
		if a.Sent == b.Sent { // Agents that one turn has started begin in any order.
			return strings.Compare(a.To, b.To)
		}
		return a.Received[0] - b.Received[0]
	})
	for _, h := range handoffs {
		agents = append(agents, h.From, h.To)
	}
	return slices.Compact(agents)
}

// operationsWritten returns the operation of each write that took effect, sorted.
func operationsWritten(t author.Trial) (operations []string) {
	for _, e := range t.Events {
		if e.Call != nil && e.Call.Effect {
			operations = append(operations, e.Call.Op)
		}
	}
	return slices.Sorted(slices.Values(operations))
}

// outline says in one line what a run did, and what the model said last.
func outline(t author.Trial) string {
	if t.Error != "" {
		return "could not be judged: " + t.Error
	}
	text := "made no handoff"
	if route := agentsPassed(t); route != nil {
		written := cmp.Or(strings.Join(operationsWritten(t), ", "), "nothing")
		text = "went " + strings.Join(route, " → ") + ", wrote " + written
	}
	for _, e := range slices.Backward(t.Events) {
		if e.Model != nil && !value.Blank(e.Model.Text) {
			return text + ", and said " + value.Short(e.Model.Text)
		}
	}
	return text
}

// follow returns the runs that agree, and notes how the others went, and the rules that any has broken.
func (l *learner) follow(trials []author.Trial, ignored ...string) []author.Trial {
	agreeing, others := agreement(trials, ignored...)
	l.noteBroken(trials, append(ignored, "no-handoff")...)
	if others != nil {
		l.notes.AddOnce("runs", "%d of %d agree, and the draft follows those", len(agreeing), len(trials))
	}
	for _, t := range others {
		l.notes.AddOnce("", "another %s", outline(t))
	}
	return agreeing
}

// noteBroken notes each rule that an agent broke in some runs, with the first finding of it.
func (l *learner) noteBroken(trials []author.Trial, ignored ...string) {
	for _, t := range trials {
		for _, f := range t.Failures(ignored...) {
			if breach := [2]string{f.Rule, f.Agent}; !slices.Contains(l.breaches, breach) {
				l.breaches = append(l.breaches, breach)
				times := countOf(trials, func(t author.Trial) bool { return t.Breaks(f.Rule) })
				l.broken.Add("BREAKS", "%s%s", author.FindingText(f), inRuns(times, len(trials)))
			}
		}
	}
}

func countOf[T any](items []T, counts func(T) bool) int {
	return len(items) - len(slices.DeleteFunc(slices.Clone(items), counts))
}

// inRuns returns the end of a sentence about something that happened in only some runs, or else "".
func inRuns(some, all int) string {
	if some == all {
		return ""
	}
	return fmt.Sprintf(", in %d of %d runs", some, all)
}
