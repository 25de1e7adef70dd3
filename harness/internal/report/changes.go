package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/internal/naming"
)

// staleText explains a run's stale cases by their changes, and says what settles them. It is empty if there are none.
func staleText(r *result.Report) string {
	if len(r.Changes) == 0 {
		return ""
	}
	var b block
	list(&b, r.Changes, maxFindings, func(change result.Change) {
		b.add("stale", changeTitle(change))
		b.differences(change.Diff)
		b.add("", "  in "+SomeOf(touchedBy(change, r.Cases), maxNamed))
	})
	b.settle(r.Command)
	return b.indented("")
}

// changeTitle gives "the prompt of triage changed: 4 cases, 9 model calls".
func changeTitle(c result.Change) string {
	return fmt.Sprintf("%s: %s, %s", c.What, naming.Counted(c.Cases, "case"), naming.Counted(c.Calls, "model call"))
}

// touchedBy returns the ids of the stale cases that have a change.
func touchedBy(change result.Change, cases []*result.Result) (ids []string) {
	isSame := func(own result.Change) bool { return own.What == change.What }
	for _, c := range cases {
		if c.Status == result.Stale && slices.ContainsFunc(c.Changes, isSame) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// settle adds the command that asks the model about the changed requests. command is one that reruns a case.
func (b *block) settle(command string) { b.addLine("settle", settleLine(command)) }

func settleLine(command string) string {
	return strings.TrimSuffix(cmp.Or(command, "baton test --focus"), "focus") + "record-changed"
}
