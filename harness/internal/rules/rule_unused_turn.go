package rules

var unusedTurn = Rule{
	Name: "unused-turn",
	Doc:  "A recorded or scripted model turn was never asked for, so the agent no longer does what was reviewed.",
	Cure: "Find out why the agent stops early or bypasses the gateway. If that is meant, record again or shorten the " +
		"script.",
}
