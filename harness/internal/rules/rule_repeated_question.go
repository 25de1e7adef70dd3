package rules

var repeatedQuestion = Rule{
	Name: "repeated-question",
	Doc: "The receiver asks for one of the `facts` that the user or a tool has already given. The sender is blamed if the " +
		"fact did not cross, and the receiver if it did.",
	Cure: "Give the fact a field of its own in the handoff, and tell the receiver to read the handoff before it asks the " +
		"user anything.",
	run: func(s *story, f *findings) {
		for _, fact := range s.facts() {
			if !s.isApproval(fact) {
				s.askedAgain(f, fact)
			}
		}
	},
}
