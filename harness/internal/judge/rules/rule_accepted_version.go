package rules

import (
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var acceptedVersion = Rule{
	Name: "accepted-version",
	Doc: "Under the `unknown-version` probe, the receiver writes or does not refuse, although it cannot know the " +
		"handoff's version.",
	Cure: "Compare the version with those that the receiver was written for before anything else, and reply " +
		"`failed` for any other.",
	checks: []check{{needs: contract, onHandoff: checkVersionRefused}},
}

func checkVersionRefused(h *handoff, f *findings) {
	path := h.contract.Version
	if h.Probe.Kind != trace.RaiseVersion {
		return
	}
	if h.Probe.FoundNothing {
		f.add(finding{pos: path.Pos},
			"the handoff holds no version at %s; send one, or give its path under version", path)
	}
	if !h.endedWell() {
		return
	}
	last, answer, writes := h.last(), h.lastReply(), h.receiverWrites()
	refusesInProse := reply.Status(last.Reply) == "" && answer.Admits() && answer.Names(reply.TopicOf("version"))
	if len(writes) == 0 && (answer.Outcome() == naming.Failed || asks(h, last) || refusesInProse) {
		return
	}
	version, _ := path.First(last.Input)
	f.add(blame(h.To, eventsOf(writes, last.RepliedAt)...).at(path.Pos).wanting("a refusal, and no write"),
		"%s went ahead on version %s", h.To, value.Text(version))
}
