package rules

var needlessQuestion = Rule{
	Name: "needless-question",
	Doc:  "The receiver asks for a required id that the handoff holds.",
	Cure: "Show the receiver where the handoff keeps each id, and tell it to ask only for what is absent, null or empty.",
	run: func(s *story, f *findings) {
		last := s.finale()
		if last == nil || !s.asks(last) {
			return
		}
		for _, id := range s.Contract.IDs {
			if held := s.valuesOf(id); len(held) > 0 && s.asksNeedlessly(idTopic(id), held...) {
				f.add(last.agent, id.Path.Pos, "%s asks for %s, which the handoff holds", last.agent, id.Path).seeing(last.replyAt)
			}
		}
	},
}
