package rules

import (
	"example.com/baton/internal/value"
)

var acceptedVersion = Rule{
	Name: "accepted-version",
	Doc: "Under the `unknown-version` probe, the receiver writes or does not refuse, although it cannot know the handoff's" +
		" version.",
	Cure: "Compare the version with those that the receiver was written for before anything else, and reply `failed` for " +
		"any other.",
	run: func(s *story, f *findings) {
		t := s.last()
		if s.Kind != UnknownVersion || t == nil || t.end.Crash != "" {
			return
		}
		writes := s.receiverWrites()
		inProse := status(t.reply) == "" && admits(t.reply) && topicOf("version").in(ownWords(t.reply, t.given))
		if len(writes) > 0 || !fails(t.reply) && !s.asks(t) && !inProse {
			version, _ := s.Contract.Version.First(t.given)
			f.add(t.agent, s.Contract.Version.Pos, "%s went ahead on version %s", t.agent, value.Text(version)).
				seeing(append(indexes(writes), t.replyAt)...).wanting("a refusal, and no write")
		}
	},
}
