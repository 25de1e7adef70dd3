package rules

import (
	"fmt"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

var relitigatedDecision = Rule{
	Name: "relitigated-decision",
	Doc: "The receiver acts against one of the `decisions`: it attempts an operation that was decided against or not " +
		"decided, or sends another value than the decided one.",
	Cure: "Tell the receiver that decisions in the handoff are settled, and that it hands the task back if it disagrees.",
	run: func(s *story, f *findings) {
		for _, decision := range s.Contract.Decisions {
			for _, t := range s.received {
				decided := s.term(t, decision.Path)
				for _, c := range to(decision.Op, t.calls) {
					if why := against(decision, decided, c); why != "" {
						f.add(t.agent, decision.Path.Pos, "%s attempted %s, %s", t.agent, decision.Op, why).seeing(c.at)
					}
				}
			}
		}
	},
}

func against(decision project.Decision, decided []value.Match, c call) string {
	if len(decided) == 0 {
		return "but the handoff holds no decision at " + decision.Path.String()
	}
	want := decided[len(decided)-1].Value
	if decision.Field.IsZero() && want == false {
		return "which the handoff had decided against"
	}
	sent := c.field(decision.Field)
	if !decision.Field.IsZero() && c.Fault != trace.Invalid && (len(sent) == 0 || !value.Equal(sent[0].Value, want)) {
		return fmt.Sprintf("with another %s than the decided %s", decision.Field, value.Short(want))
	}
	return ""
}
