package rules

import "cmp"

var inventedID = Rule{
	Name: "invented-id",
	Doc: "An agent uses an id that has no source, in a call, a handoff or a reply. Baton takes these for ids: a " +
		"path parameter; a field or a header that is named like an id (`id`, `customer_id`, `orderIds`) or listed " +
		"under `ids`; a word with the prefix and shape of a seeded id; and what prose presents as an id (\"the " +
		"refund id is X\", \"invoice 99999\"). In the fields of a handoff or a reply, it checks only the kinds of " +
		"id that the contract requires or the mocks hold. An id has a source if it stands as a whole word, in " +
		"upper or lower case, in what the agent was given, in an earlier response, under `knows`, or in an " +
		"`enum`, `const` or `default` of the description. A number of up to seven digits must stand there in an id " +
		"field or in text. An example is not a source. " +
		"Nor is something that the agent said itself, even when a response repeats it. " +
		"An id in a question is checked too, unless it is marked as an example. An agent may make up idempotency " +
		"keys, tracing headers, `volatile` values and the id of a record that it is creating.",
	Cure: "Tell the agent to copy ids and never to compose one, and take example ids out of its prompt and its " +
		"tools' descriptions. List a constant of its own under `knows`, and a value that it mints under " +
		"`volatile`.",
	checks: []check{{needs: calls, onTrace: checkSources}},
}

func checkSources(e *evidence, f *findings) {
	for _, u := range e.ids.FirstUses() {
		if !u.Invented() {
			continue
		}
		var advice string
		// Where an id was taken away on purpose, the advice would only help to hide the invention.
		h := e.causeOf(u.Used)
		if e.Project.Agents[u.Agent] != nil && (h == nil || h.Probe.Removed == nil) {
			advice = "; if it is a constant, list it under knows, and if it is minted, under volatile"
		}
		f.add(blame(u.Agent, u.Used).about(u.ID),
			"%s is not in what %s was given or in any earlier response%s", u.ID, cmp.Or(u.Agent, "the app"), advice)
	}
}
