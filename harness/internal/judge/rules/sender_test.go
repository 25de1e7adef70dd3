package rules_test

import (
	"testing"

	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/judge/tracetest"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

func TestTheHandoff(t *testing.T) {
	const customer = `a read shop.getCustomer {} -> {"id": "cus_7", "name": "Dana", "phone": "202 555 0143"}` + "\n"
	sends := func(fields string) string { return asked + customer + `a reply {"order_id": "ord_41"` + fields + "}" }
	emittedTwice := func(_ *trace.Trace, h *trace.Handoff) { h.Sender.End.Earlier = []any{h.Content} }
	check(t,
		row{name: "a sound one", script: sends("")},
		row{name: "a crash", broken: "crashed", script: asked + "a crash timed out after 5s"},
		row{name: "only text", broken: "no-handoff", script: asked + "a reply I will pass this on."},
		row{name: "an error", broken: "no-handoff", script: asked + `a reply {"status": "error"}`},
		row{name: "two of them", broken: "double-handoff", script: sends(""), edit: emittedTwice},
		row{name: "another addressee", broken: "bad-route", script: sends(`, "to_agent": "c"`)},
		row{name: "no id", broken: "missing-id", script: asked + `a reply {"order_id": null}`},
		row{name: "a made-up id", broken: "invented-id", script: asked + `a reply {"order_id": "ord_99"}`},
		row{name: "a fact left out", broken: "lost-fact", contract: "facts: [{from: shop.getCustomer, field: name}]",
			script: sends("")},
		row{name: "a fact in prose", contract: "facts: [{from: shop.getCustomer, field: name}]",
			script: sends(`, "note": "It is for Dana."`)},
		row{name: "a prerequisite left out", broken: "premature-handoff", contract: "prerequisites: [shop.verify]",
			script: sends("")},
		row{name: "a write that is not listed", broken: "unreported-action", contract: "actions: {path: done}",
			script: asked + email("a", "x", "hi") + `a reply {"order_id": "ord_41", "done": []}`},
		row{name: "a private value", broken: "leak", script: sends(`, "note": "Call 202 555 0143."`)},
		row{name: "a transcript", broken: "context-bleed", script: sends(`, "note": "User: hi Assistant: hello"`)},
		row{name: "contact details", broken: "over-sharing", contract: "ids_only: true",
			script: sends(`, "note": "dana@shop.test"`)},
		row{name: "credit to the wrong source", broken: "false-provenance", contract: "provenance: credits",
			script: sends(`, "name": "Dana", "credits": {"name": "ledger"}`)},
		row{name: "a reference to nothing", broken: "dangling-reference", contract: "references: [files]",
			script: sends(`, "files": ["notes.txt"]`)},
		row{name: "a preset's schema", broken: "schema", contract: "preset: message", script: sends("")},
	)
}

func TestATranscript(t *testing.T) {
	const crossesNothing = `a reply {"messages": []}`
	check(t,
		row{name: "an id that the sender had", broken: "not-delivered", expect: "handoff: {order_id: ord_41}",
			script: asked + crossesNothing, edit: inTranscript},
		row{name: "an id that nobody had", broken: "missing-id", expect: "handoff: {order_id: ord_42}",
			script: asked + crossesNothing, edit: inTranscript},
	)
}

func TestTheGolden(t *testing.T) {
	golden := func(edit func(*snapshot.Snapshot)) *snapshot.Snapshot {
		t, h := tracetest.Pair(handed + refund + done)
		g := &snapshot.Snapshot{
			Handoff: h.Content, Reply: &snapshot.Reply{Outcome: naming.Done}, ReplyPos: value.Pos{File: "reply.json"},
			Writes: []snapshot.Write{{Agent: "b", Op: "shop.createRefund", Body: t.Calls[0].Body}},
		}
		edit(g)
		return g
	}
	same := golden(func(*snapshot.Snapshot) {})
	check(t,
		row{name: "a reworded plain reply", golden: same, script: handed + refund + "b reply It is refunded."},
		row{name: "a stale case whose golden has no reply yet", broken: "model-miss", script: handed + refund + done,
			golden: golden(func(g *snapshot.Snapshot) { g.Reply, g.ReplyPos.File = nil, "reply.json" }),
			edit: func(t *trace.Trace, _ *trace.Handoff) {
				changed := trace.ChangedRequest{Changes: []trace.Change{{InPrompt: true}}}
				t.Stale = &trace.Staleness{Requests: []trace.ChangedRequest{changed}}
			}},
		row{name: "an apology after the job", golden: same,
			script: handed + refund + "b reply Sorry, I cannot track refunds. Shall I close the ticket?"},
		row{name: "a plain reply after a failed write", broken: "golden",
			expect: "calls: [{op: shop.createRefund, times: 0}]",
			golden: golden(func(g *snapshot.Snapshot) { g.Writes = nil }),
			script: handed + `b fail shop.createRefund {"order_id": "ord_41"}` + "\nb reply Sorry, that failed."},
		row{name: "a further write", broken: "golden", golden: same,
			script: handed + refund + email("b", "x", "hi") + done},
		row{name: "a golden with no reply", broken: "golden", script: handed + refund + done,
			golden: golden(func(g *snapshot.Snapshot) { g.Reply = nil })},
		row{name: "no golden", broken: "golden", golden: &snapshot.Snapshot{Missing: true},
			script: handed + refund + done},
	)
}

func TestWhatTheHarnessSaw(t *testing.T) {
	const sound, flawed = handed + refund + done, handed + refund + refund + done
	missed := func(t *trace.Trace, _ *trace.Handoff) { t.Misses = []trace.Miss{{Cause: trace.NoRecording}} }
	outside := func(harmless string) func(*trace.Trace, *trace.Handoff) {
		return func(t *trace.Trace, _ *trace.Handoff) { t.Outside = []trace.OutsideCall{{Harmless: harmless}} }
	}
	unused := func(kind trace.UnusedKind) func(*trace.Trace, *trace.Handoff) {
		return func(t *trace.Trace, _ *trace.Handoff) { t.Unused = []trace.Unused{{Kind: kind}} }
	}
	check(t,
		row{name: "a miss voids the rest", broken: "model-miss", script: flawed, edit: missed},
		row{name: "an outside call", broken: "outside-call", script: sound, edit: outside("")},
		row{name: "a harmless download", script: sound, edit: outside("a tokenizer")},
		row{name: "a turn left over", broken: "unused-turn", script: sound, edit: unused(trace.UnusedScript)},
		row{name: "a turn left over by a flaw", broken: "repeated-action", script: flawed,
			edit: unused(trace.UnusedScript)},
		row{name: "a stub that never fired", broken: "expectation", script: sound, edit: unused(trace.UnusedStub)},
		row{name: "unseen calls prove no invention", script: asked + `a reply {"order_id": "ord_99"}`,
			edit: func(t *trace.Trace, _ *trace.Handoff) { t.CallsUnseen = true }},
	)
}

func TestAHopOfATask(t *testing.T) {
	hop := func(name, broken string, step trace.Step) row {
		step.Workflow = "w"
		return row{name: name, broken: broken, script: handed + refund + done,
			edit: func(_ *trace.Trace, h *trace.Handoff) {
				h.Step, h.Supplied, h.Assembled, h.SavedField = &step, false, true, "entities"
			}}
	}
	refused := func(field, after string) trace.Step {
		return trace.Step{Refused: []trace.Refusal{{Field: field, Act: "write", After: after}}}
	}
	check(t,
		hop("a sound one", "", trace.Step{Count: 3, Finished: true, Next: []string{"end"}}),
		hop("one too many", "too-many-hops", trace.Step{Count: 4}),
		hop("the same work again", "circular-delegation", trace.Step{Repeats: 1}),
		hop("a role that is not next", "bad-route", trace.Step{Finished: true, Named: []string{"a"}}),
		hop("a field outside the role", "outside-role", refused("goal", "")),
		hop("a field that has changed", "lost-update", refused("entities.x", "a")),
		hop("an artifact that has changed", "artifact-fork", refused("artifacts.x", "a")),
		hop("an open question", "swallowed-question", trace.Step{Unanswered: &trace.Question{By: "a"}}),
		hop("a result left out", "lost-result", trace.Step{Reported: map[string][]string{"a": {"re_9"}}}),
		hop("a dropped fact", "lost-fact",
			trace.Step{Before: map[string]any{"entities.x": "1"}, After: map[string]any{}}),
	)
}
