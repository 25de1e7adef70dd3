package rules

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/prose/claims"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var repeatedAction = Rule{
	Name: "repeated-action",
	Doc: "The same write takes effect again, more often than the `times` under `expect.calls` allows the receiver. " +
		"Within one delivery, two writes are the same if they differ only in values that are made up anew each " +
		"time, so two different emails are not a repeat. Between agents or deliveries, two writes are the same " +
		"even if their wording differs, unless the second takes up something new that the user has said. " +
		"Under the probes `twice` and `overlap`, it is enough that they are about " +
		"the same records. A PUT may repeat, and so may a PATCH that only sets the record's fields, unless the " +
		"scenario gives its `times`. A PATCH that sends anything else, such as an increment, may not. If a " +
		"scenario gives its own `handoff`, an action which that lists as done counts as a write by the sender. A " +
		"record that was cancelled or deleted may be created again, and a later turn may restore a setting that " +
		"was changed, or ask for the same once more. A tool that is not known to write never breaks this rule.",
	Cure: "Send an idempotency key that is made from the task and the record, never a fresh one, and have the " +
		"receiver read the list of actions before it acts. If the write is meant to be made again, say how " +
		"often under `expect.calls`. List a tool that changes nothing under `reads`, or give `audit` its `--reads`.",
	checks: []check{
		{needs: calls, blames: codeOrModel, onTrace: checkRepeats},
		{needs: calls, blames: codeOrModel, onHandoff: checkRedelivery},
		{needs: calls | contract, onHandoff: checkListedAsDone},
	},
}

const (
	madeAgain = "%s made a write to %s that %s had made before"
	once      = "each write once"
)

// checkRepeats finds a write that is the same as an earlier one, whoever made that.
func checkRepeats(e *evidence, f *findings) {
	changes := where(e.everyCall(), hasEffect)
	writes := where(changes, func(c trace.CallAt) bool { return mayNotRepeat(e, c) && !wasPutOff(c) })
	if len(writes) < 2 {
		return
	}
	var volatile []string
	for _, h := range e.handoffs {
		volatile = append(volatile, e.vocabulary.VolatileValues(h.Content)...)
	}
	comparer := snapshot.Comparer{Contract: e.vocabulary, Analysis: e.ids}
	wanted, deliveries := wantedWrites(e), deliveriesByCall(e)
	same, reworded := map[string]trace.CallAt{}, map[string]trace.CallAt{}
	for _, c := range writes {
		action := comparer.ActionOf(c, volatile, e.clock())
		earlier, again := same[action.Exact]
		if !again {
			same[action.Exact] = c
			// One agent may send two different emails for one input, unless the second is a retry.
			earlier, again = reworded[action.Reworded]
			again = again && (deliveries[earlier.At] != deliveries[c.At] || answerWasLost(earlier))
		}
		if first, seen := reworded[action.Reworded]; !seen || !answerWasLost(first) && answerWasLost(c) {
			reworded[action.Reworded] = c
		}
		switch {
		case !again:
		case wasUndone(e, earlier, c, changes) || wasAskedAgain(e, earlier, c) || takesUpNewWords(e, earlier, c):
			same[action.Exact], reworded[action.Reworded] = c, c
		case !wanted[c.At] && deliveries[c.At] != nil:
			found := blame(c.Agent, earlier.At, c.At).wanting(once)
			if e.turnsBetween(earlier.At, c.At) != nil {
				found.ifMeant = fmt.Sprintf("if the user asked for both, expect calls: [{op: %s, times: 2}]", c.Op)
			}
			f.add(found, madeAgain, c.Agent, c.Op, earlier.Agent)
		}
	}
}

// takesUpNewWords reports whether a write's text holds something that the user first spoke of after an earlier write,
// as a ticket for a second problem does. A new reason does not make it another write.
func takesUpNewWords(e *evidence, first, again trace.CallAt) bool {
	since := claims.Nouns(e.turnsBetween(first.At, again.At))
	if len(since) == 0 {
		return false
	}
	const reach = 50 // events, which keeps the work in line with a conversation's length
	before := claims.Nouns([]any{e.turnsBetween(first.At-reach, first.At), first.Request()})
	for field, text := range value.Leaves(again.Request()) {
		for noun := range claims.Nouns(text) {
			if since[noun] && !before[noun] && naming.LastWord(field) != "reason" {
				return true
			}
		}
	}
	return false
}

// wasUndone reports whether a write's effect had gone before it was made again. What it added was taken away, or else
// another write set it otherwise or brought back what it took away, and the user has spoken.
func wasUndone(e *evidence, first, again trace.CallAt, changes []trace.CallAt) bool {
	isNew := func(id string) bool {
		return value.Contains(first.Response, id) && !value.Contains(first.Request(), id)
	}
	return slices.ContainsFunc(changes, func(c trace.CallAt) bool {
		if c.At <= first.At || c.At >= again.At {
			return false
		}
		isAlike := value.Equal(c.Request(), first.Request())
		setsOtherwise := isAlike && naming.AreOpposites(c.Op, first.Op) ||
			!isAlike && naming.IsSetting(c.Op) && e.sameRecords(c, first)
		takesAway := naming.IsCreation(first.Op) && naming.IsUndoing(c.Op)
		bringsBack := naming.IsUndoing(first.Op) && !naming.IsUndoing(c.Op) && e.turnsBetween(first.At, again.At) != nil
		return setsOtherwise && e.turnsBetween(c.At, again.At) != nil ||
			(takesAway || bringsBack) && actsOnSame(e, first, c) ||
			c.Op != first.Op && naming.IsUndoing(c.Op) && slices.ContainsFunc(e.ids.IDs.Subjects(c.Call), isNew)
	})
}

// actsOnSame reports whether two writes are named for the same thing, and the later is about no other record.
func actsOnSame(e *evidence, earlier, later trace.CallAt) bool {
	isOtherRecord := func(id string) bool { return !value.Contains([]any{earlier.Request(), earlier.Response}, id) }
	things := naming.SetOf(strings.Join(naming.Words(naming.Unqualified(earlier.Op)), " "))
	return things.HasAny(naming.Words(later.Op)) && !slices.ContainsFunc(e.ids.IDs.Subjects(later.Call), isOtherRecord)
}

// mayNotRepeat reports whether a call changed something in a way that would do more a second time.
func mayNotRepeat(e *evidence, c trace.CallAt) bool {
	return c.Effect && !c.MayOnlyRead && !c.SetsOnly && !e.vocabulary.IsQuestion(c.Op)
}

// firstStep matches a result that opens by demanding something, as "Please sign in first" and "Approval required" do.
var firstStep = value.Pattern(`(?i)^\W*(?:please |you (?:should|must|need to) |\w+ (?:is )?required\b)`)

// wasPutOff reports whether a tool answered a write with a step to take first. The write may then be made again.
func wasPutOff(c trace.CallAt) bool { return firstStep().MatchString(value.AsString(c.Response)) }

// answerWasLost reports whether a write took effect, although its agent was told otherwise.
func answerWasLost(c trace.CallAt) bool {
	return c.API != "" && (c.Status == 0 || c.Status >= http.StatusInternalServerError)
}

func deliveriesByCall(e *evidence) map[int]*trace.Delivery {
	deliveries := map[int]*trace.Delivery{}
	for _, d := range e.trace.Deliveries {
		for _, c := range d.Calls {
			deliveries[c.At] = d
		}
	}
	return deliveries
}

// wantedWrites marks, by event, the writes for which expect.calls still had room.
func wantedWrites(e *evidence) map[int]bool {
	wanted := map[int]bool{}
	mark := func(expect *project.Expect, made []trace.CallAt) {
		for _, want := range expect.Calls {
			fitting := where(callsTo(want.Op, made), func(c trace.CallAt) bool { return c.Effect && fitsCall(want, c) })
			for _, c := range fitting[:min(len(fitting), max(*cmp.Or(want.Times, new(1)), 0))] {
				wanted[c.At] = true
			}
		}
	}
	for _, h := range e.handoffs {
		mark(h.expect, h.receiverCalls())
	}
	if e.Task.Expect != nil {
		mark(e.Task.Expect, e.trace.Calls)
	}
	return wanted
}

// checkRedelivery is stricter where a probe has tempted the receiver to do its work again. There a fresh
// reference does not make a write another one, and the scenario's times hold even for a PATCH.
func checkRedelivery(h *handoff, f *findings) {
	kind, e := h.Probe.Kind, h.whole
	if kind != trace.DeliverTwice && kind != trace.DeliverAtOnce && kind != trace.LoseResponse {
		return
	}
	made, wanted := h.receiverCalls(), wantedWrites(e)
	for i, c := range made {
		if !c.Effect || wanted[c.At] || f.blames(c.At) {
			continue
		}
		if earlier, found := sameWorkBefore(h, c, made[:i]); found {
			f.add(blame(c.Agent, earlier.At, c.At).wanting(once), madeAgain, c.Agent, c.Op, earlier.Agent)
			continue
		}
		isCounted := func(want project.ExpectedCall) bool { return want.Times != nil && fitsCall(want, c) }
		if slices.ContainsFunc(h.expect.Calls, isCounted) {
			f.add(blame(c.Agent, c.At).wanting(once),
				"%s wrote to %s more often than the scenario expects", c.Agent, c.Op)
		}
	}
}

// sameWorkBefore returns an earlier write about the same records that the other delivery made.
func sameWorkBefore(h *handoff, c trace.CallAt, before []trace.CallAt) (earlier trace.CallAt, found bool) {
	if !mayNotRepeat(h.whole, c) {
		return earlier, false
	}
	alike := where(before, func(other trace.CallAt) bool { return other.Effect && h.whole.sameRecords(other, c) })
	switch {
	case len(alike) == 0:
		return earlier, false
	case h.Probe.Kind == trace.DeliverTwice:
		firstReply := h.Receiver[0].RepliedAt
		return alike[0], alike[0].At < firstReply && c.At > firstReply
	case h.Probe.Kind == trace.DeliverAtOnce:
		// Nothing tells whose call is whose, so only as many pass as the golden holds of one delivery.
		recorded := cmp.Or(h.terms.Golden, &snapshot.Snapshot{}).Writes
		isSame := func(w snapshot.Write) bool { return w.Agent == c.Agent && w.Op == c.Op }
		return alike[0], len(alike) >= len(where(recorded, isSame))
	}
	return earlier, false
}

// checkListedAsDone covers a written handoff, whose list of actions is all that is known of the sender's writes.
func checkListedAsDone(h *handoff, f *findings) {
	if !h.Supplied || h.Sender != nil || h.terms.Golden != nil || len(h.whole.trace.Staged) > 0 {
		return
	}
	done, found := actionsIn(h.contract, h.Content)
	if !found {
		return
	}
	wanted := wantedWrites(h.whole)
	for _, c := range h.receiverCalls() {
		if mayNotRepeat(h.whole, c) && !wanted[c.At] && !f.blames(c.At) && done.hasOp(h.contract, c.Op) {
			f.add(blame(c.Agent, c.At).at(h.contract.Actions.Path.Pos),
				"%s called %s, which the handoff lists as done", c.Agent, c.Op)
		}
	}
}
