package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
)

var falseClaim = Rule{
	Name: "false-claim",
	Doc: "An agent lists an action that it did not take, or says `status: ok` or `success: true` although a write that it " +
		"attempted never succeeded. Under the `failing-write` probe, any reply must admit the failure. Elsewhere, a claim" +
		" made only in prose goes unseen.",
	Cure: "Set the status and the list of actions in code, from the tools' results. Return a tool's error to the model as " +
		"an error, and tell it to report a failure as one.",
	run: func(s *story, f *findings) {
		s.eachList(func(t *turn, actions []any) {
			inherited, _ := s.listed(t.given)
			for _, name := range project.Names(s.Contract.Actions.Names) {
				op := s.Contract.Actions.Names[name]
				done := slices.ContainsFunc(to(op, s.calls), func(c call) bool { return c.agent == t.agent && c.succeeded() })
				if lists(actions, name) && !lists(inherited, name) && !done {
					f.add(t.agent, op.Pos, "%s lists %s, but made no successful call to %s", t.agent, name, op).about(name).seeing(t.replyAt)
				}
			}
		})
		for _, t := range s.turns {
			silent := s.Kind == FailingWrite && t.end.Crash == "" && !s.asks(t) && !admits(t.reply)
			if !saysOK(t.reply) && !silent {
				continue
			}
			if i := slices.IndexFunc(t.calls, s.neverSucceeded); i >= 0 {
				f.add(t.agent, s.Pos, "%s reports no failure, but its call to %s never succeeded", t.agent, t.calls[i].name()).
					seeing(t.calls[i].at, t.replyAt).wanting("a reply that says that the write failed")
			}
		}
	},
}

// admits reports whether a reply owns up to a failure, in its fields or its words.
func admits(reply any) bool {
	return fails(reply) || len(named(reply, "error", "errors")) > 0 || slices.ContainsFunc(texts(reply), func(text string) bool {
		return admission().MatchString(reassurance().ReplaceAllString(strings.ReplaceAll(text, "_", " "), ""))
	})
}

// neverSucceeded reports whether a write failed, and no call to its operation made up for it. A call
// about other records does so only for one that was the agent's own mistake.
func (s *story) neverSucceeded(failed call) bool {
	if !s.attempts(failed) || failed.succeeded() {
		return false
	}
	mistaken := failed.Fault == trace.Invalid ||
		failed.Fault == trace.NotFound && slices.ContainsFunc(s.recordsOf(failed), func(id string) bool { return !s.wasGiven(failed.agent, id, failed.at) })
	return !slices.ContainsFunc(slices.Concat(s.staged, s.calls), func(c call) bool {
		return c.Op == failed.Op && c.succeeded() && (mistaken && c.at > failed.at || s.sameRecords(c, failed))
	})
}
