package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/task"
)

// History shows a task's handoffs, one a line, and then the rules that they broke.
func History(t task.Task, hops []task.Hop) string {
	var faults strings.Builder
	rows := [][]string{{"hop", "started", "from", "to", "status", "bytes", "seconds", "wrote"}}
	for _, hop := range hops {
		status := hop.Status
		if hop.Deliveries > 1 {
			status += fmt.Sprintf(" (delivery %d)", hop.Deliveries)
		}
		rows = append(rows, []string{
			strconv.Itoa(hop.Number), hop.Started.Format(time.RFC3339), cmp.Or(hop.From, project.Operator), hop.To,
			status, strconv.Itoa(hop.Bytes), fmt.Sprintf("%.3f", hop.Seconds),
			cmp.Or(strings.Join(hop.Wrote, ", "), "-"),
		})
		for _, f := range hop.Findings {
			line := fmt.Sprintf("hop %d: %s%s", hop.Number, f.Message, aside(f.Rule, f.String(), f.Waived))
			fmt.Fprintln(&faults, safe(line))
		}
	}
	heading := fmt.Sprintf("task %s of %s is %s%s", t.ID, t.Workflow, t.Status, aside(t.Reason))
	return safe(heading) + "\n" + columns(rows) + faults.String()
}
