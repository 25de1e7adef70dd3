package rules

import (
	"cmp"
	"net/http"
	"slices"

	"example.com/baton/internal/value"
)

var repeatedAction = Rule{
	Name: "repeated-action",
	Doc: "The same write takes effect again, beyond the `times` that `expect.calls` asks of the receiver. Two writes are " +
		"the same when they differ only in free text or minted values; under `twice`, also when they are about the same " +
		"records. A PUT or a PATCH that only sets fields may be repeated. In a `handoff:` scenario, an action listed as " +
		"done stands for the sender's write.",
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
			if !c.Effect || s.isQuestion(c) || onlySets(c) {
				continue
			}
			own := minted
			if s.mintsID(c) {
				own = append(slices.Clip(minted), c.Created)
			}
			key := c.Op + value.Text(s.essence(Write{Path: c.Path, Query: c.Query, Body: c.Body}, own))
			earlier, again := first[key]
			if s.Kind == Twice && !again && c.at > s.received[0].replyAt { // A fresh reference in the write does not make it another.
				if i := slices.IndexFunc(s.received[0].calls, func(o call) bool { return o.Effect && s.sameRecords(o, c) }); i >= 0 {
					earlier, again = s.received[0].calls[i], true
				}
			}
			switch wanted, surplus := s.wants(c, expected); {
			case wanted || s.Events[c.at].Staged:
			case again:
				f.add(c.agent, s.Pos, "%s made a write to %s that %s had made before", c.agent, c.Op, earlier.agent).seeing(earlier.at, c.at).wanting("each write once")
			case surplus && (s.Kind == Twice || s.Kind == LostResponse):
				f.add(c.agent, s.Pos, "%s wrote to %s more often than the scenario expects", c.agent, c.Op).seeing(c.at).wanting("each write once")
			case done != nil && s.listsOp(done, c.Op):
				f.add(c.agent, s.Contract.Actions.Path.Pos, "%s called %s, which the handoff lists as done", c.agent, c.Op).seeing(c.at)
			}
			if _, again := first[key]; !again {
				first[key] = c
			}
		}
	},
}

// onlySets reports whether a write gives a record's fields their values, which does no more a second time.
func onlySets(c call) bool {
	return c.Created == "" && (c.Method == http.MethodPut || c.Method == http.MethodPatch && value.TypeOf(c.Body) == "object")
}

// wants counts a receiver's write against the expected calls. It is wanted if one still has room for it,
// and surplus if it passes one's times.
func (s *story) wants(c call, counts []int) (wanted, surplus bool) {
	if s.Events[c.at].Staged || c.agent != s.Contract.To.Text && s.Kind != Workflow || s.sent != nil && c.at < s.sent.replyAt {
		return false, false
	}
	for i, want := range s.Expect.Calls {
		if fitsCall(want, c) {
			counts[i]++
			wanted = wanted || counts[i] <= *cmp.Or(want.Times, new(1))
			surplus = surplus || want.Times != nil && counts[i] > *want.Times
		}
	}
	return wanted, surplus
}
