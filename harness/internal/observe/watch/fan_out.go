package watch

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/internal/prose/claims"
	"example.com/baton/internal/value"
)

// isFurtherJob reports whether a request starts the receiver anew for the same turn of the sender's, as in a fan-out.
// Such runs begin in any order, so together they are one handoff.
func (w *Watcher) isFurtherJob(r *chat.Request) bool {
	if w.handoff == nil || slices.ContainsFunc(slices.Concat(w.handed, r.Messages), chat.Message.IsModels) {
		return false
	}
	sender := w.fanOut()
	return sender != nil && sender == w.handoff.Sender
}

// fanOut returns the sender's latest turn in this turn of the user's, if it gives several jobs: by several calls, or
// as a list in its answer. Otherwise it returns nil.
func (w *Watcher) fanOut() *transcript.Turn {
	sender := w.reader.Latest(w.Contract.From.Text)
	if !slices.Contains(w.reader.Turns[w.turnStart:], sender) {
		return nil
	}
	jobs := len(sender.Calls)
	value.Walk(w.reader.Tools.Answer(sender), func(_ value.Loc, v any) bool {
		items, _ := v.([]any)
		jobs = max(jobs, len(items))
		return true
	})
	if jobs < 2 {
		return nil
	}
	return sender
}

// withJob adds a further job's messages to those that were handed over, in an order that does not depend on chance.
func withJob(handed, job []chat.Message) []chat.Message {
	all := slices.Concat(handed, job)
	slices.SortFunc(all, func(a, b chat.Message) int {
		return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.Text, b.Text))
	})
	return slices.CompactFunc(all, func(a, b chat.Message) bool { return keyOf(a) == keyOf(b) })
}

// isForAnotherRecord reports whether, in a removal case, a request belongs to a job of a fan-out that never had the id.
// The receiver is right to do that job, so the case takes it for no part of the receiver's work.
func (w *Watcher) isForAnotherRecord(r *chat.Request) bool {
	if len(w.Remove.Values) == 0 {
		return false
	}
	sender := w.fanOut()
	if sender == nil {
		return false
	}
	jobs, given := chat.Transcript(sender.Output()), chat.Transcript(r.Messages)
	other := claims.SameFormIn(transcript.LastUserText(r.Messages), w.Remove.Values[0])
	return other != "" && value.Contains(jobs, other) && w.holdsRemovedID(jobs) && !w.holdsRemovedID(given)
}
