package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/baton/harness/internal/gateway"
	"example.com/baton/harness/internal/hop"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/harness/internal/watch"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
	"example.com/baton/mocks"
)

// A session is one run of one case.
type session struct {
	ctx      context.Context
	suite    *Suite
	c        *Case
	scenario *Scenario
	run      int // which repeat, from 0
	lane     *lane

	log     trace.Log
	mocks   map[string]*mocks.Mock // by API
	seats   []*seat                // those in use
	models  *gateway.Session       // nil until an agent is seated
	watcher *watch.Watcher         // set only for a watched app
	task    *task                  // set only for a workflow
	judged  rules.Case
	res     *result.Result

	// finishers run after play, even a failed one. They may add findings to the result.
	finishers []func() error
	record    func() error
}

// errBroken ends a case early whose result already has its finding.
var errBroken = errors.New("a rule is broken")

func (s *Suite) runOnce(ctx context.Context, c *Case, run int) *result.Result {
	sc, began := c.Scenario, time.Now()
	res := &result.Result{
		ID: c.ID, Scenario: sc.ID, Description: sc.Description, Contract: sc.Contract.Text,
		Kind: string(c.Kind), Path: c.Path, Labels: c.Labels(), Pos: c.Pos(), Status: result.Skipped,
	}
	if contract := sc.contract; contract != nil {
		res.CheckOperation = func(op string) error { return s.checkOperations(contract, []value.Name{{Text: op}}) }
		res.From, res.To = sc.contract.From.Text, sc.contract.To.Text
	}
	if ctx.Err() != nil {
		return res
	}
	one := &session{ctx: ctx, suite: s, c: c, scenario: sc, run: run, res: res}
	one.lane = s.lanes.take(s.exclusive(c))
	err := one.play()
	s.lanes.release(one.lane)

	switch {
	case err != nil && ctx.Err() != nil:
		res.Findings = nil
	case err != nil:
		res.Status, res.Error = result.Errored, err.Error()
		_, res.BadInput = errors.AsType[*value.Error](err)
	case one.failed():
		res.Status = result.Failed
	default:
		res.Status = result.Passed
	}
	res.Events, res.Removed = one.log.Events(), one.judged.Removed
	res.Costs = costs(res.Events)
	one.judged.Events = res.Events
	redact.Result(res, one.judged.World.Secrets.ForEvents(res.Events))
	res.Seconds = time.Since(began).Seconds()
	return res
}

func (s *session) play() error {
	sc := s.scenario
	s.judged = rules.Case{Kind: s.c.Kind, Pos: sc.Pos, Contract: sc.contract, Expect: &sc.Expect, Waive: sc.Waive, World: rules.World{
		Project: s.suite.Project, Records: sc.seeded.known, Constant: s.suite.constant, Secrets: sc.seeded.secrets,
	}}
	if err := s.openMocks(sc.seeded); err != nil {
		return err
	}
	err := s.c.play(s)
	if errors.Is(err, errBroken) {
		err = nil
	}
	for _, seat := range s.seats {
		seat.detach()
	}
	for _, finish := range s.finishers {
		err = errors.Join(err, finish())
	}
	s.waive()
	if err = errors.Join(err, s.ctx.Err()); err == nil && s.record != nil && !s.failed() {
		return s.record()
	}
	return err
}

// waive also excuses the findings that the engine and the gateway added.
func (s *session) waive() {
	if c := s.scenario.contract; c != nil {
		rules.Waive(s.res.Findings, c.Waive)
	}
	rules.Waive(s.res.Findings, s.scenario.Waive)
}

func (s *session) failed() bool {
	return slices.ContainsFunc(s.res.Findings, func(f result.Finding) bool { return f.Waived == "" })
}

// seat returns the agent's place on the lane, with its services pointed at this session.
func (s *session) seat(a *project.Agent) (*seat, error) {
	seat, err := s.lane.seat(s.suite, a)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(s.seats, seat) {
		s.seats = append(s.seats, seat)
	}
	return seat, seat.attach(s)
}

// deliver gives an agent one input, and returns its reply. A crash is a reply too.
func (s *session) deliver(a *project.Agent, input any) (trace.Event, error) {
	seat, err := s.seat(a)
	if err != nil {
		return trace.Event{}, err
	}
	return hop.Deliver(s.ctx, seat.conn, a.Name, input, &s.log)
}

// judge applies the rules to the events so far. Its findings replace earlier ones.
func (s *session) judge() { s.judgeAs(s.c.Kind) }

func (s *session) judgeAs(kind rules.Kind) {
	s.judged.Kind, s.judged.Events = kind, s.log.Events()
	outcome := rules.Judge(&s.judged)
	s.res.Findings, s.res.Verdict, s.res.Sources = outcome.Findings, outcome.Verdict, outcome.Sources
}

// broken adds a finding that only the engine can see, and returns errBroken for a case that ends there.
func (s *session) broken(rule string, at value.Pos, format string, args ...any) error {
	s.res.Findings = append(s.res.Findings, result.Finding{Rule: rule, Pos: at, Message: fmt.Sprintf(format, args...)})
	return errBroken
}
