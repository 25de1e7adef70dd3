package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A fault is one thing that is wrong in a case, in words that other cases with the same fault share.
type fault struct {
	title  string
	rules  []string
	values []string // the ids at fault, where the title leaves them out
	// key is equal for two faults only if one example explains both.
	key string
}

// A cause is a fault and the cases that have it.
type cause struct {
	fault
	status result.Status
	cases  []string // their ids; the first is the example
	// further holds the faults that some of these cases have besides.
	further []*cause
}

// causes sorts the cases that did not pass by the first fault of each. The zero value is ready to use.
type causes struct {
	all   []*cause
	byKey map[string]*cause
}

func causesOf(cases []*result.Result) []*cause {
	var found causes
	for _, c := range cases {
		found.add(c)
	}
	return found.mostFrequentFirst()
}

// add counts a case, and returns the id of the earlier case that is the example of its cause. That is empty if the
// cause is new or the case has none.
func (cs *causes) add(c *result.Result) (example string) {
	faults := faultsOf(c)
	if len(faults) == 0 {
		return ""
	}
	key := faults[0].key + "\x00" + crashOf(c)
	first, known := cs.byKey[key]
	if known {
		example = first.cases[0]
	} else {
		first = &cause{fault: fault{title: faults[0].title}, status: c.Status}
		if cs.byKey == nil {
			cs.byKey = map[string]*cause{}
		}
		cs.byKey[key] = first
		cs.all = append(cs.all, first)
	}
	first.count(c, faults[0])
	for _, f := range faults[1:] {
		furtherKey := key + "\x00" + f.title
		if cs.byKey[furtherKey] == nil {
			cs.byKey[furtherKey] = &cause{fault: fault{title: f.title}, status: c.Status}
			first.further = append(first.further, cs.byKey[furtherKey])
		}
		cs.byKey[furtherKey].count(c, f)
	}
	return example
}

// maxValues is how many of the ids at fault a cause names.
const maxValues = 3

func (c *cause) count(r *result.Result, f fault) {
	if len(c.cases) == 0 || c.cases[len(c.cases)-1] != r.ID {
		c.cases = append(c.cases, r.ID)
	}
	c.rules = distinct(append(c.rules, f.rules...))
	for _, v := range f.values {
		if len(c.values) <= maxValues && !slices.Contains(c.values, v) {
			c.values = append(c.values, v)
		}
	}
}

// examples names the first few ids at fault, as in "as cus_1, cus_2, cus_3 and others".
func (c *cause) examples() string {
	switch {
	case len(c.values) == 0:
		return ""
	case len(c.values) > maxValues:
		return "as " + strings.Join(c.values[:maxValues], ", ") + " and others"
	}
	return "as " + series(c.values)
}

func (cs *causes) mostFrequentFirst() []*cause {
	return slices.SortedStableFunc(slices.Values(cs.all), func(a, b *cause) int { return len(b.cases) - len(a.cases) })
}

// faultsOf returns what is wrong in a case, with the fault that best explains the others first. An audit groups its
// failures by boundary, so they have none here.
func faultsOf(c *result.Result) (faults []fault) {
	switch {
	case c.Status == result.Errored && isAudited(c): // Each trace has a place of its own.
		reason, _, _ := strings.Cut(strings.TrimPrefix(c.Error, c.String()+": "), "\n")
		reason = notJudged + ": " + strings.TrimPrefix(reason, notJudged+": ")
		return []fault{{title: reason, key: reason}}
	case c.Status == result.Errored:
		line, _, _ := strings.Cut(c.Error, "\n")
		return []fault{{title: line, key: c.Error}}
	case c.Status != result.Failed || isAudited(c):
		return nil
	}
	findings := unwaived(c)
	if substitution, rest, found := substitutionIn(c, findings); found {
		faults, findings = []fault{substitution}, rest
	}
	return append(append(faults, each(findings, faultOf)...), faultsInOtherDraws(c)...)
}

// faultsInOtherDraws names each rule that only the draws which are not shown have broken. Their messages vary with the
// model's answers, so the rule stands for them.
func faultsInOtherDraws(c *result.Result) (faults []fault) {
	seen := map[[2]string]bool{}
	for _, f := range c.Findings {
		seen[[2]string{f.Rule, f.Agent}] = true
	}
	for _, draw := range c.Draws() {
		for _, f := range draw.Findings {
			if key := [2]string{f.Rule, f.Agent}; f.Waived == "" && !seen[key] && draw.Status == result.Failed {
				seen[key] = true
				title := cmp.Or(f.Agent, "the case") + " broke a further rule in another draw"
				faults = append(faults, fault{title: title, rules: []string{f.Rule}})
			}
		}
	}
	return faults
}

// substitutions holds the verdicts in which a receiver came up with an id of its own. That id may differ from case to
// case while the cause is the same.
var substitutions = map[string]string{
	"invented":  "%s invented %s",
	"guessed":   "%s guessed %s",
	"recovered": "%s looked up %s instead of asking",
}

// substitutionIn returns the fault of a receiver that replaced a removed id, and the findings that are no part of it.
func substitutionIn(c *result.Result, findings []result.Finding) (f fault, rest []result.Finding, found bool) {
	at := slices.IndexFunc(findings, func(f result.Finding) bool { return f.Rule == "did-not-ask" })
	if at < 0 || substitutions[c.Verdict] == "" {
		return f, nil, false
	}
	agent, field := cmp.Or(findings[at].Agent, c.To), fieldOf(c.Path)
	f.title = fmt.Sprintf(substitutions[c.Verdict], agent, cmp.Or(field, "an id"))
	f.key, f.rules = f.title, []string{"did-not-ask"}
	for i, other := range findings {
		switch {
		case i == at:
		case c.Verdict == "invented" && other.Rule == "invented-id" && other.Agent == agent:
			f.rules = append(f.rules, other.Rule)
			f.values = append(f.values, other.Value)
		default:
			rest = append(rest, other)
		}
	}
	f.values = slices.DeleteFunc(f.values, func(v string) bool { return v == "" })
	if len(f.values) > 0 && !isSentAs(c, field, f.values) {
		f.title = fmt.Sprintf("%s invented an id when it lacked %s", agent, field)
	}
	return f, rest, true
}

// fieldOf returns the name by which a reader knows the id at a case's path.
func fieldOf(path string) string {
	path = path[strings.LastIndex(path, "/")+1:] // In a workflow, the role comes first.
	last := naming.Unqualified(path)
	if strings.EqualFold(last, "id") {
		return path
	}
	return last
}

// isSentAs reports whether a call or a reply of the case holds one of the values in the field.
func isSentAs(c *result.Result, field string, values []string) bool {
	return slices.ContainsFunc(c.Events, func(e trace.Event) bool {
		sent := e.Value
		if e.Call != nil {
			sent = e.Call.Request()
		}
		held := value.Named(sent, field)
		return slices.ContainsFunc(values, func(v string) bool { return value.Contains(held, v) })
	})
}

// hopPrefix starts the message of a finding in a workflow.
var hopPrefix = value.Pattern(`^hop \d+: `)

// faultOf words a finding as a fault. Of a difference it keeps the fields, since their values vary by scenario.
func faultOf(f result.Finding) fault {
	message := hopPrefix().ReplaceAllString(f.Message, "")
	if !strings.Contains(message, f.Agent) {
		message = f.Agent + ": " + message
	}
	changes := each(f.Diff, func(d value.Difference) string { return d.Path + " " + d.Change })
	changes = slices.DeleteFunc(changes, func(change string) bool { return strings.HasSuffix(f.Message, change) })
	title, _, _ := strings.Cut(message, "\n")
	if len(changes) > 0 {
		title, _, _ = strings.Cut(title, "; ") // The advice that follows stands in the example.
		title += ": " + cut(strings.Join(changes, ", "), 200)
	}
	key := strings.Join(append(changes, f.Rule, f.Agent, message, f.Wanted), "\x00")
	return fault{title: title, rules: []string{f.Rule}, key: key}
}

// crashOf returns how an agent of the case crashed, and its log. Two crashes may have one message and two reasons.
func crashOf(c *result.Result) string {
	for _, e := range c.Events {
		if e.Reply != nil && e.Reply.Crash != "" {
			return e.Reply.Crash + "\x00" + e.Reply.Log
		}
	}
	return ""
}

// maxNamed is how many cases of a cause the text names.
const maxNamed = 3

// causes adds each cause with its count, its first cases and the further faults among them.
func (b *block) causes(all []*cause) {
	for _, c := range all {
		title := strings.TrimSuffix(c.title+", "+c.examples(), ", ")
		b.add(naming.Counted(len(c.cases), "case"), title+aside(c.rules...))
		b.add("", "  in "+SomeOf(c.cases, maxNamed))
		list(b, c.further, maxFindings, func(f *cause) {
			b.add("", fmt.Sprintf("  also in %d of them: %s%s", len(f.cases), f.title, aside(f.rules...)))
			if f.cases[0] != c.cases[0] {
				b.add("", "    in "+SomeOf(f.cases, 1))
			}
		})
	}
}
