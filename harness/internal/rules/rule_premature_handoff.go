package rules

import "slices"

var prematureHandoff = Rule{
	Name: "premature-handoff",
	Doc:  "The sender hands over before it has completed an operation under `prerequisites`.",
	Cure: "Offer the transfer tool only once that call has returned, or make the call in code before the handoff.",
	run: func(s *story, f *findings) {
		for _, op := range s.Contract.Prerequisites {
			if s.handed() && !slices.ContainsFunc(to(op, s.sent.calls), func(c call) bool { return c.succeeded() && c.at < s.sent.replyAt }) {
				f.add(s.sent.agent, op.Pos, "%s handed over without a successful call to %s", s.sent.agent, op).seeing(s.sent.replyAt)
			}
		}
	},
}
