package rules

import (
	"fmt"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

var relitigatedDecision = Rule{
	Name: "relitigated-decision",
	Doc: "The receiver acts against one of the `decisions`: it attempts an operation that was decided against or " +
		"not decided, or sends another value than the decided one.",
	Cure: "Tell the receiver that decisions in the handoff are settled, and that it hands the task back if it " +
		"disagrees.",
	checks: []check{{needs: calls, onHandoff: checkDecisions}},
}

func checkDecisions(h *handoff, f *findings) {
	for _, decision := range h.contract.Decisions {
		for _, d := range h.Receiver {
			decided := h.term(d, decision.Path)
			for _, c := range callsTo(decision.Op, d.Calls) {
				if why := goesAgainst(decision, decided, c); why != "" {
					f.add(blame(h.To, c.At).at(decision.Path.Pos), "%s attempted %s, %s", h.To, decision.Op, why)
				}
			}
		}
	}
}

// goesAgainst says how a call goes against what was decided, or returns "" if it does not.
func goesAgainst(decision project.Decision, decided []value.Match, c trace.CallAt) string {
	if len(decided) == 0 {
		return "but the handoff holds no decision at " + decision.Path.String()
	}
	want := decided[len(decided)-1].Value
	if decision.Field.IsZero() {
		if want == false {
			return "which the handoff had decided against"
		}
		return ""
	}
	sent := requestField(c, decision.Field)
	if c.Fault != trace.Invalid && (len(sent) == 0 || !value.Equal(sent[0].Value, want)) {
		return fmt.Sprintf("with another %s than the decided %s", decision.Field, value.Short(want))
	}
	return ""
}
