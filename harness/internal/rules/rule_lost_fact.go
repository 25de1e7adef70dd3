package rules

import "example.com/baton/internal/value"

var lostFact = Rule{
	Name: "lost-fact",
	Doc: "Something under `facts` was known to the sender and is not in the handoff: an approval, a limit, an open " +
		"question, a tool's result, or what the user said, non-goals included. In a workflow, a hop drops or changes a " +
		"fact that the task had.",
	Cure:  "Copy the fact into a field by code. Do not leave it to a summary, which a model shortens as it likes.",
	blind: true,
	run: func(s *story, f *findings) {
		if !s.handed() {
			return
		}
		for _, fact := range s.facts() {
			switch lessons := s.learnt(fact); {
			case fact.Optional || s.crossed(fact, lessons):
			case len(lessons) > 0:
				f.add(s.sent.agent, fact.Pos, "%s learnt %s from %s, and did not pass it on as %s", s.sent.agent, value.Short(lessons[0].value), fact.From, factName(fact)).
					seeing(append(lessons[0].at, s.sent.replyAt)...)
			case fact.From.Text == "":
				f.add(s.sent.agent, fact.Pos, "%s left %s out of the handoff", s.sent.agent, fact.Path).seeing(s.sent.replyAt)
			}
		}
	},
}
