package rules

import (
	"cmp"
	"fmt"
)

var inventedID = Rule{
	Name: "invented-id",
	Doc: "An id in a call, a handoff or a reply has no source. An id is a path parameter, a field or a header " +
		"that is named like one (`id`, `customer_id`, `orderIds`) or listed under `ids`, a token with the " +
		"prefix and shape of a seeded id, or what prose gives as one (\"the refund id is X\", \"invoice 99999\"). " +
		"In the fields of a handoff or a reply, only kinds that are required or that the mocks hold are " +
		"checked. A source is the id as a whole token, in any case, in what the agent was given, in an earlier " +
		"response, under `knows`, or as an `enum`, `const` or `default` of the description. A number counts " +
		"only from an id field or from text. An example, the agent's own words and their echo are no source. A " +
		"question is checked too, apart from a marked example. Idempotency keys, tracing headers, `volatile` " +
		"values and the id of a record being created are minted, not invented.",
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
		problem := fmt.Sprintf("%s is not in what %s was given or in any earlier response",
			u.ID, cmp.Or(u.Agent, "the app"))
		// Where an id was taken away on purpose, the advice would only help to hide the invention.
		h := e.causeOf(u.Used)
		if e.Project.Agents[u.Agent] != nil && (h == nil || h.Probe.Removed == nil) {
			problem += "; if it is a constant, list it under knows, and if it is minted, under volatile"
		}
		f.add(finding{agent: u.Agent, events: []int{u.Used}, value: u.ID, message: problem})
	}
}
