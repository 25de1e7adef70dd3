package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/harness/relay"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// report adds a hop's findings, each once.
func (t *task) report(number int, found []result.Finding) {
	for _, f := range found {
		f.Message = fmt.Sprintf("hop %d: %s", number, f.Message)
		if !slices.ContainsFunc(t.res.Findings, func(known result.Finding) bool { return known.Message == f.Message }) {
			t.res.Findings = append(t.res.Findings, f)
		}
	}
}

// since returns the case with all before an event as mere context.
func (t *task) since(began int) *rules.Case {
	c := t.judged
	c.Kind, c.Expect, c.Events = rules.Workflow, nil, t.log.Events()
	for i := range began {
		c.Events[i].Staged = true
	}
	return &c
}

// judgeDelivery applies the rules on what an agent did, which the relay cannot see.
func (t *task) judgeDelivery(d relay.Delivery, began int) {
	c, contracts := t.since(began), d.Contracts
	if contracts == nil {
		contracts = []*project.Contract{nil}
	}
	for _, c.Contract = range contracts {
		c.Whole = d.Handoff
		outcome := rules.JudgeDelivery(c)
		t.report(len(t.hops)+1, outcome.Findings)
		t.res.Sources = append(t.res.Sources, outcome.Sources...)
	}
}

// deliverCut takes an id out of a packet, and out of all that the task API tells its agent. The case ends there.
func (t *task) deliverCut(d relay.Delivery) error {
	if t.waive(); t.failed() {
		return errBroken
	}
	edited, err := t.remove(d.Handoff, t.cut.id, rules.Without)
	if err != nil {
		return err
	}
	packet := edited.(map[string]any)
	maps.DeleteFunc(packet, func(key string, _ any) bool { return d.Packet[key] == nil })
	began := t.log.Len()
	if _, err := t.deliver(t.suite.Project.Agents[d.Role.Name], packet); err != nil {
		return err
	}
	c := t.since(began)
	for i := range began {
		c.Events[i] = trace.Event{Staged: true} // It may have seen the id in an earlier hop, but cannot remember.
	}
	c.Kind, c.Contract, c.Whole = rules.Without, t.cut.contract, d.Handoff
	outcome := rules.Judge(c)
	t.res.From, t.res.To = c.Contract.From.Text, c.Contract.To.Text
	t.res.Findings, t.res.Verdict, t.res.Sources = outcome.Findings, outcome.Verdict, outcome.Sources
	return errBroken
}

// conclude judges a task that has stopped. What follows from a broken hop is left unsaid.
func (t *task) conclude(state relay.Task) error {
	t.res.Table = t.factsByHop()
	if t.waive(); t.failed() {
		return nil
	}
	if len(t.hops) == 0 {
		return t.broken("expectation", t.scenario.Pos, "the task made no hop: %s", state.Reason)
	}
	sc := t.scenario
	if t.cut != nil {
		return t.broken("expectation", sc.Pos, "the task made no handoff under %s, so there was no id to take away; give its route under expect", t.cut.contract.Name)
	}
	t.judged.Events = t.log.Events()
	t.res.Findings = append(t.res.Findings, rules.JudgeTask(&t.judged)...)
	if len(t.pending) > 0 {
		_ = t.broken("expectation", t.pending[0].Pos, "this event never came due, so the scenario did not test what it stages")
	}
	waits := state.Status == relay.Waiting && sc.Expect.Asks.Text != ""
	fails := state.Status == relay.Failed && slices.ContainsFunc(sc.Expect.Reply, func(f project.Field) bool { return f.Path.Last() == "status" })
	stated := slices.ContainsFunc(sc.Expect.Task, func(f project.Field) bool { return f.Path.String() == "status" })
	if state.Status != relay.Done && !waits && !fails && !stated {
		_ = t.broken("expectation", sc.Pos, "the task is %s: %s; if it should be, give its status under expect.task", state.Status, state.Reason)
	}
	if want := sc.Expect.Route; want != nil && !slices.EqualFunc(want, t.route(), func(n value.Name, role string) bool { return n.Text == role }) {
		_ = t.broken("expectation", sc.Expect.Pos, "the task went %s", strings.Join(t.route(), ", "))
		t.res.Findings[len(t.res.Findings)-1].Wanted = fmt.Sprint("the route ", want)
	}
	state.Fields["status"] = string(state.Status)
	t.end = maps.Clone(state.Fields)
	delete(t.end, "artifacts")
	artifacts, _ := state.Fields["artifacts"].(map[string]any)
	for key, ref := range artifacts {
		var err error
		if artifacts[key], err = t.relay.Artifact(t.ctx, taskID, value.Text(ref)); err != nil {
			return err
		}
	}
	t.res.Findings = append(t.res.Findings, rules.ExpectFields("task", sc.Expect.Task, state.Fields)...)
	t.expectStubs(append(project.Names(t.suite.Project.Agents), "")...)
	if t.recordWhenSound(t.recordHops); t.recording() {
		return nil
	}
	return t.compareHops()
}

func (t *task) route() []string {
	roles := make([]string, len(t.hops))
	for i, l := range t.hops {
		roles[i] = l.Role.Name
	}
	return roles
}
