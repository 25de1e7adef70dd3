package rules

var crashed = Rule{
	Name: "crashed",
	Doc:  "An agent exits non-zero, answers 5xx or times out.",
	Cure: "Read the end of its standard error, which the failure shows. Have it check its input and ask, where it now " +
		"raises an error. If it is only slow, raise its `timeout`.",
	run: func(s *story, f *findings) {
		for _, t := range s.turns {
			if t.end.Crash != "" {
				f.add(t.agent, s.Pos, "%s %s", t.agent, t.end.Crash).seeing(t.replyAt)
			}
		}
	},
	hop: func(h *Hop, f *findings) {
		if h.Reply != nil && h.Reply.Reply != nil && h.Reply.Reply.Crash != "" {
			f.add(h.To.Name, h.To.Pos, "%s %s", h.To.Name, h.Reply.Reply.Crash)
		}
	},
}
