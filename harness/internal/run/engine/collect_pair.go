package engine

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/internal/run/hop"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A pairCollector runs a sender, a receiver or both, as separate programs.
type pairCollector struct {
	*run
	sender, receiver *project.Agent
	// handoff lacks its deliveries, which collect finds among the events.
	handoff trace.Handoff
	// terms is what the handoff is held to: its contract, the scenario's expectations and the golden.
	terms rules.Terms
}

func newPairCollector(r *run) collector {
	c := r.scenario.Under
	return &pairCollector{
		run: r, sender: r.suite.Project.Agents[c.From.Text], receiver: r.suite.Project.Agents[c.To.Text],
		handoff: trace.Handoff{From: c.From.Text, To: c.To.Text},
		terms:   termsOf(r.scenario),
	}
}

func (c *pairCollector) start() (err error) {
	c.terms.Golden = c.testCase.Golden
	if err := c.readGolden(); err != nil {
		return err
	}
	if c.testCase.Runs == scenario.RunsReceiver {
		return c.startReceiverAlone()
	}
	if _, err = c.talkTo(c.sender, agent.Conversation{}); err != nil {
		return err
	}
	c.handoff.Content = c.handingOver(trace.New(c.log.Events())).Reply
	// A handoff that differs from its golden may still be sound. One that breaks another rule is not delivered.
	if c.testCase.Runs == scenario.RunsSender || c.judgeSoFar().BrokenApartFrom("golden") {
		return nil
	}
	_, err = c.deliver(c.receiver, c.handoff.Content)
	return err
}

func (c *pairCollector) readGolden() (err error) {
	if c.terms.Golden == nil && c.scenario.Handoff == nil && !c.testCase.NoGolden && c.isCompared() {
		c.terms.Golden, err = goldenOf(c.suite, c.scenario)
	}
	return err
}

// handingOver returns the sender's last delivery that ended in a handoff, or else its last. In a
// conversation its other answers are for its user.
func (c *pairCollector) handingOver(t *trace.Trace) *trace.Delivery {
	answers := t.DeliveriesTo(c.sender.Name)
	last := answers[len(answers)-1]
	for _, d := range slices.Backward(answers) {
		if last.End.Crash == "" && c.handsOver(d) {
			return d
		}
	}
	return last
}

func (c *pairCollector) handsOver(d *trace.Delivery) bool {
	if c.sender.Peer != nil {
		return d.End.Peer != nil
	}
	return rules.IsHandoff(c.scenario.Under, d.Reply)
}

// startReceiverAlone gives the receiver the scenario's handoff, or else the golden's after the sender's
// writes have been made again.
func (c *pairCollector) startReceiverAlone() error {
	c.handoff.Supplied = true
	if g := c.terms.Golden; g == nil {
		c.handoff.Content = c.scenario.Handoff.Value
	} else if g.Missing {
		return nil
	} else {
		c.handoff.Content = g.Handoff
		c.handoff.Unreplayed = replayWrites(c.run, g, c.sender.Name)
	}
	if c.handoff.Unreplayed != nil {
		return nil
	}
	if c.testCase.Probe != nil {
		return c.startProbe(c.testCase.Probe)
	}
	_, err := c.deliver(c.receiver, c.handoff.Content)
	return err
}

func (c *pairCollector) startProbe(probe *scenario.Probe) error {
	whole := c.handoff.Content
	c.handoff.Probe = trace.Probe{Kind: probe.Kind, Whole: whole}
	if probe.Edit != nil {
		c.handoff.Content, c.handoff.Probe = probe.Edit(whole)
	}
	if c.handoff.Probe.FoundNothing {
		return nil
	}
	if probe.Stale != nil { // The golden and the scenario's own expectations are about the records as they were.
		c.terms.Expect, c.terms.Golden = &probe.Stale.Expect, nil
	}
	if err := changeWorld(c.run, probe); err != nil {
		return err
	}
	if probe.Kind == trace.DeliverAtOnce {
		return deliverAtOnce(c.run, c.receiver, whole)
	}
	_, err := c.deliver(c.receiver, c.handoff.Content)
	switch {
	case err != nil:
	case probe.Kind == trace.DeliverTwice:
		_, err = c.deliver(c.receiver, whole)
	case probe.FollowUp != nil && c.awaitsAnswer():
		c.handoff.Content, c.handoff.Probe = whole, trace.Probe{Kind: probe.Kind, Whole: whole}
		_, err = c.deliver(c.receiver, probe.FollowUp(whole))
	}
	return err
}

// changeWorld adds a probe's fault to the mocks, and makes its changes to the records.
func changeWorld(r *run, probe *scenario.Probe) error {
	if probe.Fault != nil {
		return r.mockOf(probe.Fault.Op).AddStubs(*probe.Fault)
	}
	if probe.Stale == nil {
		return nil
	}
	return probe.Stale.Each(func(api, collection string, record *value.Node) error {
		fields, _ := record.Value.(map[string]any)
		if err := r.mocks[api].Patch(collection, fields); err != nil {
			return record.Pos.Errorf("%v", err)
		}
		return nil
	})
}

// awaitsAnswer reports whether the receiver has rightly stopped at what was withheld from it.
func (c *pairCollector) awaitsAnswer() bool {
	e, _ := c.collect()
	received := e.trace.Handoffs[0].Receiver
	last := received[len(received)-1]
	stopped := rules.Asks(last, c.terms.Contracts...) || reply.OutcomeOf(last.Reply) == naming.Failed
	judgement := rules.Judge(e.trace, e.contracts)
	return !judgement.Broken() && (stopped || judgement.Verdict == "asked")
}

func (c *pairCollector) judgeSoFar() *rules.Judgement {
	e, _ := c.collect()
	e.trace.Unused = nil // The rest of the case may still use them.
	return rules.Judge(e.trace, e.contracts)
}

func (c *pairCollector) collect() (*evidence, error) {
	if c.testCase.Records { // Another draw may have recorded the golden since this one began.
		if err := c.readGolden(); err != nil {
			return nil, err
		}
	}
	t, h := trace.New(c.log.Events()), new(c.handoff)
	h.Receiver = t.DeliveriesTo(h.To)
	if !h.Supplied {
		h.Sender = c.handingOver(t)
		c.addRouteAndOutput(t, h)
	}
	if c.scenario.ExpectsNoHandoff() {
		h = trace.Kept(t.DeliveriesTo(h.From))
	}
	t.Handoffs = []*trace.Handoff{h}

	e := newEvidence(c.run, t)
	e.contracts.Handoffs[h] = c.terms
	e.goldens = []goldenFolder{{c.scenario.ID, h}}
	c.noteUnused(e, len(h.Receiver) > 0)
	return e, nil
}

// addRouteAndOutput notes which agents worked, and what the user was shown, in a case in which the sender
// ran. The user is shown all the answers but the handoff.
func (c *pairCollector) addRouteAndOutput(t *trace.Trace, h *trace.Handoff) {
	t.Route = []trace.Visit{{Agent: h.From}}
	handedAt := -1
	if c.handsOver(h.Sender) {
		t.Route = append(t.Route, trace.Visit{Agent: h.To})
		handedAt = h.Sender.RepliedAt
	}
	if c.terms.Expect.Output == nil {
		return
	}
	output := &trace.Output{}
	for at, e := range t.Events {
		if e.Kind == trace.Replied && at != handedAt {
			output.Add(e, nil)
		}
	}
	if output.Turns != nil {
		t.Output = output
	}
}

// noteUnused adds the stubs that the agents of this case should have met, and did not.
func (c *pairCollector) noteUnused(e *evidence, received bool) {
	const anyAgent = ""
	switch tc := c.testCase; {
	case tc.Golden != nil || tc.NoGolden: // `learn` or `diff` made this case, so the stubs need not fire.
	case tc.Runs == scenario.RunsSender:
		e.expectStubs(c.run, c.sender.Name)
	case !received:
	case tc.Runs == scenario.RunsBoth:
		e.expectStubs(c.run, anyAgent, c.sender.Name, c.receiver.Name)
	case tc.Probe == nil && c.scenario.Handoff != nil:
		e.expectStubs(c.run, anyAgent, c.receiver.Name)
	case tc.Probe == nil:
		e.expectStubs(c.run, c.receiver.Name)
	case tc.Probe.Fault != nil:
		e.expectFault(c.run, tc.Probe.Fault)
	}
}

// replayWrites makes one agent's writes from a golden again, and returns the first that fails, or nil.
func replayWrites(r *run, g *snapshot.Snapshot, agent string) *trace.Call {
	for _, w := range g.Writes {
		if w.Agent != agent {
			continue
		}
		if !r.suite.APIs.HasOperation(w.Op) {
			return &trace.Call{Op: w.Op, Problem: "no description has it"}
		}
		_, id, _ := strings.Cut(w.Op, ".")
		call, err := r.mockOf(w.Op).Apply(agent, id, w.Path, w.Query, w.Header, w.Body)
		if err != nil {
			return &trace.Call{Op: w.Op, Problem: err.Error()}
		}
		if !call.Effect {
			return &trace.Call{Op: w.Op, Problem: cmp.Or(call.Problem, "it had no effect")}
		}
		r.log.Add(trace.Event{Kind: trace.Called, Agent: agent, Call: call, Staged: true})
	}
	return nil
}

// deliverAtOnce gives an agent one input twice, at the same time. Nothing tells which of the two made a
// call, so the trace shows all the calls within the first delivery.
func deliverAtOnce(r *run, a *project.Agent, input any) error {
	slot, err := r.slot(a)
	if err != nil {
		return err
	}
	withPeer(r, slot)
	given := trace.Event{Kind: trace.Given, Agent: a.Name, Value: input}
	r.log.Add(given)
	answers, err := slot.DeliverAtOnce(r.ctx, input)
	if err != nil {
		return err
	}
	first, second := answers[0], answers[1]
	r.log.Add(hop.Replied(a.Name, first.Value, first.End), given, hop.Replied(a.Name, second.Value, second.End))
	return nil
}
