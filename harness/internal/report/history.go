package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
)

// TaskStatus says in one line where a task stands.
func TaskStatus(t task.Task) string {
	return safe(fmt.Sprintf("task %s of %s is %s%s", t.ID, t.Workflow, t.Status, aside(t.Reason)))
}

// Tasks shows tasks, one a line.
func Tasks(tasks []task.Task) string {
	rows := [][]string{{"task", "workflow", "status", "version", "hops", "reason"}}
	for _, t := range tasks {
		rows = append(rows, []string{
			t.ID, t.Workflow, string(t.Status), strconv.Itoa(t.Version), strconv.Itoa(t.Hops), cmp.Or(t.Reason, "-"),
		})
	}
	return Table(rows)
}

// History shows a task's handoffs, one a line. Below them stand its approvals, the rules that a hop broke, and
// each reply that was not merged, since its agent may have acted all the same.
func History(t task.Task, hops []task.Hop) string {
	var notes []string
	for _, approval := range t.Approvals {
		isShownWithHop := slices.ContainsFunc(hops, func(hop task.Hop) bool {
			return hop.Approval != nil && hop.Approval.Name == approval.Name && hop.Approval.Version == approval.Version
		})
		if !isShownWithHop {
			notes = append(notes, describeApproval(approval))
		}
	}
	rows := [][]string{{"hop", "started", "from", "to", "status", "bytes", "seconds", "wrote"}}
	for _, hop := range hops {
		rows = append(rows, hopRow(hop))
		for _, note := range hopNotes(hop) {
			notes = append(notes, fmt.Sprintf("hop %d: %s", hop.Number, note))
		}
	}
	for _, next := range t.Next {
		if next.Running {
			notes = append(notes, fmt.Sprintf("%s was given %s, and no reply is on record", next.To, next.HandoffID))
		}
	}
	var text strings.Builder
	text.WriteString(TaskStatus(t) + "\n" + Table(rows))
	for _, note := range notes {
		fmt.Fprintln(&text, safe(note))
	}
	return text.String()
}

func hopRow(hop task.Hop) []string {
	status := hop.Status
	if hop.Deliveries > 1 {
		status += fmt.Sprintf(" (delivery %d)", hop.Deliveries)
	}
	wrote := cmp.Or(strings.Join(hop.Wrote, ", "), "-")
	if hop.Status == task.HopCancelled {
		wrote = "see below"
	}
	return []string{
		strconv.Itoa(hop.Number), hop.Started.Format(time.RFC3339), cmp.Or(hop.From, project.Operator), hop.To,
		status, strconv.Itoa(hop.Bytes), fmt.Sprintf("%.3f", hop.Seconds), wrote,
	}
}

func hopNotes(hop task.Hop) (notes []string) {
	if hop.Approval != nil {
		notes = append(notes, describeApproval(*hop.Approval))
	}
	for _, f := range hop.Findings {
		notes = append(notes, f.Message+aside(f.Rule, f.String(), f.Waived))
	}
	switch {
	case hop.Stopped:
		notes = append(notes, hop.To+" was stopped by the cancel, and may have acted before that")
	case hop.Status == task.HopCancelled && hop.Reply == nil:
		notes = append(notes, hop.To+" ended after the cancel with no reply, and may have acted")
	case hop.Status == task.HopCancelled || hop.Status == task.HopFailed && hop.Reply != nil:
		notes = append(notes, fmt.Sprintf("this reply of %s was not merged: %s", hop.To, value.JSON(hop.Reply)))
	}
	return notes
}

func describeApproval(a task.Approval) string {
	verb := "granted"
	if !a.Granted {
		verb = "denied"
	}
	text := fmt.Sprintf("%s %s approvals.%s", a.By, verb, a.Name)
	if a.At.IsZero() {
		return text
	}
	return text + " at " + a.At.Format(time.RFC3339)
}
