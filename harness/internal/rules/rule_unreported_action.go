package rules

var unreportedAction = Rule{
	Name: "unreported-action",
	Doc: "A write took effect, and the agent's list of actions does not name it. Operations that `actions.names` maps are " +
		"judged; with no names at all, the list must not be empty.",
	Cure: "Append to the list in the code that makes the write, so that the next agent does not do it again.",
	run: func(s *story, f *findings) {
		s.eachList(func(t *turn, actions []any) {
			names := s.Contract.Actions.Names
			for _, c := range t.calls {
				judged := len(names) == 0 && len(actions) == 0 && !s.isOptional(c.Op)
				for _, op := range names {
					judged = judged || op.Text == c.Op
				}
				if c.Effect && !s.isQuestion(c) && judged && !s.listsOp(actions, c.Op) {
					f.add(t.agent, s.Contract.Actions.Path.Pos, "%s called %s, and does not list it under %s", t.agent, c.Op, s.Contract.Actions.Path).seeing(c.at, t.replyAt)
				}
			}
		})
	},
}
