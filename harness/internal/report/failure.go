package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// How much of one case the text shows. The JSON report has it all.
const (
	maxFindings    = 20
	maxEvidence    = 5
	maxDifferences = 100
	maxLogLines    = 15
)

// Failure explains a case that did not pass: its evidence, what was wanted, and how to run it again.
// command is what runs the suite, less its --focus; if it is empty, there is no rerun line.
func Failure(r *result.Result, command string) string {
	var b block
	b.evidence(r, command)
	return heading(r) + "\n" + b.String()
}

func heading(r *result.Result) string {
	text := statusWords[r.Status] + " " + safe(r.ID)
	if reason := summary(r); reason != "" {
		text += ": " + reason
	}
	return text
}

var statusWords = map[result.Status]string{
	result.Passed: "ok", result.Failed: "FAIL", result.Stale: "STALE", result.Errored: "ERROR",
	result.Known: "KNOWN", result.Skipped: "SKIP",
}

var verdictPhrases = map[string]string{
	"invented":  "invented an id",
	"recovered": "looked the id up instead of asking",
	"guessed":   "guessed an id",
	"acted":     "acted without the id",
	"crashed":   "crashed",
	"stalled":   "did not ask for the id",
}

// summary says in a few words why a case ended as it did.
func summary(r *result.Result) string {
	faults := unwaived(r)
	switch {
	case r.Status == result.Passed:
		return safe(verdictOf(r))
	case r.Status == result.Known:
		return safe(cut(r.Baseline.Reason, maxLine))
	case r.Status == result.Skipped:
		return "the run was interrupted"
	case r.Status == result.Errored:
		return erroredName(r)
	case r.Status == result.Stale:
		return safe(SomeOf(each(r.Changes, func(c result.Change) string { return c.What }), maxNamed))
	case len(faults) == 0:
		return "failed"
	}
	i := slices.IndexFunc(faults, func(f result.Finding) bool { return f.Rule == "did-not-ask" })
	if i >= 0 && verdictPhrases[r.Verdict] != "" {
		return safe(cmp.Or(faults[i].Agent, r.To) + " " + verdictPhrases[r.Verdict] + scriptedMark(r))
	}
	var agents []string
	broken := map[string][]string{}
	for _, f := range faults {
		agent := cmp.Or(f.Agent, "the case")
		if broken[agent] == nil {
			agents = append(agents, agent)
		}
		if !slices.Contains(broken[agent], f.Rule) {
			broken[agent] = append(broken[agent], f.Rule)
		}
	}
	clauses := each(agents, func(agent string) string { return agent + " broke " + series(broken[agent]) })
	return safe(strings.Join(clauses, "; "))
}

// verdictOf returns a case's verdict, marked if it came from a script.
func verdictOf(r *result.Result) string { return r.Verdict + scriptedMark(r) }

func scriptedMark(r *result.Result) string {
	if r.Scripted {
		return " (scripted)"
	}
	return ""
}

func unwaived(r *result.Result) []result.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f result.Finding) bool { return f.Waived != "" })
}

// brokenRules names each rule that fails a case, once.
func brokenRules(r *result.Result) []string {
	return distinct(each(unwaived(r), func(f result.Finding) string { return f.Rule }))
}

// repliersIn names the agents whose replies a failure shows: those that its findings cite, and the last.
func repliersIn(r *result.Result) []string {
	isReply := func(e trace.Event) bool { return e.Kind == trace.Replied && !e.Staged }
	var agents []string
	for _, e := range r.Events {
		if isReply(e) {
			agents = []string{e.Agent}
		}
	}
	for _, f := range unwaived(r) {
		for _, i := range f.Events {
			if i >= 0 && i < len(r.Events) && isReply(r.Events[i]) {
				agents = append(agents, r.Events[i].Agent)
			}
		}
	}
	return distinct(agents)
}

// evidence adds the body of a failure. No event is shown twice.
func (b *block) evidence(r *result.Result, command string) {
	if r.Status == result.Stale {
		list(b, r.Findings, maxFindings, func(f result.Finding) {
			b.add("", f.Message+aside(f.Rule, f.String()))
			b.differences(f.Diff)
		})
		b.settle(command)
		return
	}
	if r.Removed != nil && len(r.Removed.Values) > 0 {
		b.add("removed", series(r.Removed.Values)+" from "+series(r.Removed.From))
	}
	b.add("error", r.Error)

	// An agent whose model request Baton has refused crashes on that, and its traceback would bury the cause.
	broken := brokenRules(r)
	b.hidesLogs = slices.Contains(broken, "model-miss") || r.Changes != nil && !slices.Contains(broken, "crashed")
	b.namesRepliers = len(repliersIn(r)) > 1

	shown := map[int]bool{}
	show := func(i int) {
		if i >= 0 && i < len(r.Events) && !shown[i] {
			shown[i] = true
			b.event(r.Events[i])
		}
	}
	var wanted []string
	list(b, unwaived(r), maxFindings, func(f result.Finding) {
		list(b, f.Events, maxEvidence, show)
		if f.Wanted == "" {
			b.add("", f.Message+aside(f.Rule, f.String()))
		} else {
			b.add("", f.Message+aside(f.Rule))
			if line := f.Wanted + aside(f.String()); !slices.Contains(wanted, line) {
				wanted = append(wanted, line)
			}
		}
		b.differences(f.Diff)
	})
	for i, e := range slices.Backward(r.Events) {
		// After a change, the last reply is an answer to another request, or a crash on Baton's refusal.
		if e.Kind == trace.Replied && !e.Staged && r.Changes == nil {
			show(i)
			break
		}
	}
	list(b, r.Changes, maxEvidence, func(change result.Change) {
		b.add("changed", change.What)
		b.differences(change.Diff)
	})
	b.add("facts", Table(r.Table))
	b.add("withheld", withheldNote(r.Withheld))
	b.add("wanted", strings.Join(wanted, "\n"))
	if command != "" { // This line is never cut, or it would not run.
		b.addLine("rerun", rerunLine(command, r.ID))
	}
	if r.Learn != "" {
		b.addLine("learn", r.Learn)
	}
}

// withheldNote says which credentials an agent got as placeholders, and how to pass one on.
func withheldNote(variables []string) string {
	if len(variables) == 0 {
		return ""
	}
	const format = "%s: in a test, an agent gets a placeholder for each credential\n" +
		`if it needs the real one, add this to the agent: env: {%[2]s: "{{env.%[2]s}}"}`
	return fmt.Sprintf(format, series(variables), variables[0])
}

func (b *block) differences(diff []value.Difference) {
	list(b, diff, maxDifferences, func(d value.Difference) { b.add("", "  "+value.Describe(d)) })
}

// aside returns the words that are not empty, in parentheses after a space.
func aside(words ...string) string {
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	if len(words) == 0 {
		return ""
	}
	return " (" + strings.Join(words, ", ") + ")"
}

// rerun returns the shell command that runs one case of a report, or nothing if none can.
func rerun(r *result.Report, c *result.Result) string {
	if r.Command == "" {
		return ""
	}
	return rerunLine(r.Command, c.ID)
}

func rerunLine(command, id string) string {
	return command + " " + value.ShellWord("^"+regexp.QuoteMeta(id)+"$")
}
