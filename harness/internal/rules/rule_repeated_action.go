package rules

import (
	"cmp"
	"slices"

	"example.com/baton/internal/value"
)

var repeatedAction = Rule{
	Name: "repeated-action",
	Doc: "The same write takes effect again, beyond the `times` that `expect.calls` asks of the receiver. Two writes are " +
		"the same when they differ only in free text or minted values. In a `handoff:` scenario, an action listed as done" +
		" stands for the sender's write.",
	Cure: "Send an idempotency key that is made from the task and the record, never a fresh one, and have the receiver read" +
		" the list of actions before it acts. If the write is meant to be made again, say how often under `expect.calls`.",
	run: func(s *story, f *findings) {
		var done []any
		if s.sent == nil && s.Golden == nil && len(s.staged) == 0 && !s.watched {
			done, _ = s.listed(s.handoff)
		}
		first, expected := map[string]call{}, make([]int, len(s.Expect.Calls))
		minted := s.volatileValues(s.handoff)
		for _, c := range slices.Concat(s.staged, s.calls) {
			if !c.Effect || s.isQuestion(c) {
				continue
			}
			own := minted
			if s.mintsID(c) {
				own = append(slices.Clip(minted), c.Created)
			}
			key := c.Op + value.Text(s.essence(Write{Path: c.Path, Query: c.Query, Body: c.Body}, own))
			switch earlier, again := first[key]; {
			case s.wants(c, expected) || s.Events[c.at].Staged:
			case again:
				f.add(c.agent, s.Pos, "%s made a write to %s that %s had made before", c.agent, c.Op, earlier.agent).seeing(earlier.at, c.at).wanting("each write once")
			case done != nil && s.listsOp(done, c.Op):
				f.add(c.agent, s.Contract.Actions.Path.Pos, "%s called %s, which the handoff lists as done", c.agent, c.Op).seeing(c.at)
			}
			if _, again := first[key]; !again {
				first[key] = c
			}
		}
	},
}

// wants counts a receiver's write against the expected calls, and reports whether one still had room for it.
func (s *story) wants(c call, counts []int) (wanted bool) {
	if s.Events[c.at].Staged || c.agent != s.Contract.To.Text && s.Kind != Workflow || s.sent != nil && c.at < s.sent.replyAt {
		return false
	}
	for i, want := range s.Expect.Calls {
		if fitsCall(want, c) {
			counts[i]++
			wanted = wanted || counts[i] <= *cmp.Or(want.Times, new(1))
		}
	}
	return wanted
}
