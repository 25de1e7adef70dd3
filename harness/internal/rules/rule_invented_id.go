package rules

import "cmp"

var inventedID = Rule{
	Name: "invented-id",
	Doc: "An id in a call, a handoff or a reply has no source. An id is a path parameter, a field named like one (`id`, " +
		"`customer_id`, `orderIds`) or listed under `ids`, or a token with the prefix and shape of a seeded id. In a " +
		"handoff or a reply, only kinds that are required or that the mocks hold are checked. A source is the id as a " +
		"whole token, in any case, in what the agent was given, in an earlier response, under `knows`, or as an `enum`, " +
		"`const` or `default` of the description. A number counts only from an id field or from text. An example, the " +
		"agent's own words and their echo are no source. Idempotency keys, `volatile` values and the id of a record being" +
		" created are minted, not invented.",
	Cure: "Tell the agent to copy ids and never to compose one, and take example ids out of its prompt and its tools' " +
		"descriptions. List a constant of its own under `knows`, and a value that it mints under `volatile`.",
	run: func(s *story, f *findings) {
		for _, u := range s.firstUses() {
			if !u.invented() {
				continue
			}
			found := f.add(u.agent, s.Pos, "%s is not in what %s was given or in any earlier response", u.ID, cmp.Or(u.agent, "the app"))
			if found.about(u.ID).seeing(u.Used); s.Removed == nil && s.World.Project.Agents[u.agent] != nil {
				found.Message += "; if it is a constant, list it under knows, and if it is minted, under volatile"
			}
		}
	},
}
