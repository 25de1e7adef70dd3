package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/harness/internal/run/hop"
	"example.com/baton/harness/internal/run/lane"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/parallel"
	"example.com/baton/mocks"
)

// A run is one run of one case. It holds the state that the case's agents act on.
type run struct {
	ctx      context.Context
	suite    *Suite
	testCase *scenario.Case
	scenario *scenario.Scenario
	draw     draw
	lane     *lane.Lane
	attempt  *attempt

	collector collector
	began     time.Time
	ended     time.Time // zero until the run is judged
	log       trace.Log
	mocks     map[string]*mocks.Mock // by API
	models    *gateway.Session       // nil until an agent is started
	programs  []*project.Agent       // the agents and apps that have been given an input
	withheld  []string               // the variables that they got as placeholders
	// endedEarly says that the case ended before the app did, so scripts and recordings may have turns left.
	endedEarly bool
	secrets    redact.Secrets
	starts     agent.Case

	// inSettings holds the credentials that stood in the settings of model requests, so that reports hide them. It
	// needs no lock, since only the gateway writes it, and it is read after the gateway has closed.
	inSettings []string

	goldenUse goldenUse
	// outcome is how the models were answered, and err is why the case could not run. Both are set when it ends.
	outcome gateway.Outcome
	err     error
	result  *result.Result
}

// A collector is one way to get the trace of a case.
type collector interface {
	// start runs the agents to their end. An error means that the case could not run; a flaw of an agent is none.
	start() error
	// collect returns the evidence so far. It may be called more than once.
	collect() (*evidence, error)
}

// collectors has an entry for each thing that a case may run.
var collectors = map[scenario.Runs]func(*run) collector{
	scenario.RunsSender:   newPairCollector,
	scenario.RunsReceiver: newPairCollector,
	scenario.RunsBoth:     newPairCollector,
	scenario.RunsApp:      newAppCollector,
	scenario.RunsWorkflow: newWorkflowCollector,
	scenario.RunsSolo:     newSoloCollector,
}

// runOnce runs a case, and passes the run to done, with its result. Where a server may still make a call for the
// case, done is called after this has returned, once that call can no longer come.
func runOnce(ctx context.Context, s *Suite, a *attempt, d draw, done func(*run)) {
	c := a.testCase
	r := &run{suite: s, attempt: a, testCase: c, scenario: c.Scenario, draw: d, secrets: c.Scenario.Seed.Secrets}
	if ctx.Err() != nil {
		r.result = newResult(s, c)
		done(r)
		return
	}
	r.goldenUse = firstUseOfGoldens(s, c, d)
	r.secrets.Environment = s.Environment
	r.starts.ID = c.ID
	if s.options.Cold {
		r.starts.Cold = "--cold is set"
	}
	r.ctx = agent.InCase(ctx, &r.starts)
	r.lane = s.lanes.Take(c.Agents)
	r.began = time.Now()
	err := parallel.Catch(r.start)
	if _, panicked := errors.AsType[*parallel.Panic](err); panicked {
		r.lane.Spoil()
	}
	spent := time.Since(r.began)
	s.lanes.Release(ctx, r.lane, a.patient, func(end lane.Ending) {
		resumed := time.Now()
		r.end(errors.Join(end.Panic, err))
		r.result.Seconds = (spent + time.Since(resumed)).Seconds()
		// Whoever observes a case must see it only once.
		if end.Unwatched && c.OnSnapshot == nil {
			a.sharedServer.Store(true)
		}
		done(r)
	})
}

func (r *run) start() error {
	r.collector = collectors[r.testCase.Runs](r)
	if err := openMocks(r); err != nil {
		return err
	}
	return r.collector.start()
}

// end closes the run's part of the gateway, and gives it its result. err is why it could not run, or nil.
func (r *run) end(err error) {
	r.ended = time.Now()
	panicked := parallel.Catch(func() error { r.outcome = closeModels(r, err); return nil })
	r.err = errors.Join(err, panicked, r.outcome.Err)
	r.judge()
}

// judge gives a run that has ended a new result, and records its goldens if it is to. A panic makes it an error.
func (r *run) judge() {
	if panicked := parallel.Catch(func() error { r.result = r.newResult(); return nil }); panicked != nil {
		r.result = newResult(r.suite, r.testCase)
		r.result.Status, r.result.Error = result.Errored, r.suite.Environment.Redactor().Text(panicked.Error())
	}
}

func (r *run) newResult() *result.Result {
	out, models, err := newResult(r.suite, r.testCase), r.outcome, r.err
	out.Starts = r.starts.Starts()
	out.Models, out.Updated = models.Mode, slices.Clone(models.Updated)
	var e *evidence
	if err == nil {
		e, err = r.collector.collect()
	}
	if err == nil {
		e.contracts.Untested, err = r.untestedContracts(e.trace)
	}
	if err == nil {
		e.trace.Misses, e.trace.Stale = models.Misses, models.Stale
		e.trace.Outside = models.Outside
		if e.hasWriteWithoutGolden() {
			r.attempt.wroteWithoutGolden.Store(true)
		}
		e.trace.Unused = append(e.trace.Unused, slices.DeleteFunc(slices.Clone(models.Unused), r.mayBeUnused)...)
		err = r.conclude(e, out)
	} else {
		out.Events = r.log.Events()
	}
	if models.Err != nil {
		dropLogs(out.Events)
	}
	if err == nil && models.RecordedFailure != nil && result.FirstBroken(out.Findings) != nil {
		err, out.Findings = models.RecordedFailure, nil // The agent is not to blame for what its provider did.
	}
	setStatus(out, err, r.ctx.Err() != nil)
	out.Withheld = withheldIfRelevant(r, out)
	redact.Result(out, r.secrets.ForEvents(out.Events))
	return out
}

// dropLogs is for a case whose model call got no answer. An agent crashes on that, and its traceback buries the cause.
func dropLogs(events []trace.Event) {
	for i, e := range events {
		if e.Reply != nil {
			events[i].Reply = new(*e.Reply)
			events[i].Reply.Log = ""
		}
	}
}

func (r *run) mayBeUnused(u trace.Unused) bool {
	return r.endedEarly && (u.Kind == trace.UnusedScript || u.Kind == trace.UnusedRecording)
}

// conclude judges the evidence of a whole run, and fills in the result.
func (r *run) conclude(e *evidence, out *result.Result) error {
	e.contracts.Updating = r.suite.options.Update
	e.contracts.Excuse = func(findings []result.Finding) { r.excuseKnown(findings, e.trace.Events) }
	judgement := rules.Judge(e.trace, e.contracts)
	describe(out, e, judgement)
	out.Scripted = out.Verdict != "" && r.isScripted(out.To, e.trace)
	if observe := r.testCase.OnRoute; observe != nil {
		observe(e.trace.Route)
	}
	if observe := r.testCase.OnSnapshot; observe != nil {
		for _, folder := range e.goldens {
			observe(judgement.Snapshot(folder.handoff))
		}
	}
	if err := r.ctx.Err(); err != nil || judgement.Broken() {
		out.LacksGolden = !r.isCompared() && lacksGolden(r, e)
		return err
	}
	if e.checkIfSound != nil && countKnown(out) == 0 {
		if err := e.checkIfSound(); err != nil {
			return err
		}
	}
	if r.goldenUse != recordsGoldens {
		return nil
	}
	updates, err := recordGoldens(r, e, judgement)
	out.Updated = append(out.Updated, updates...)
	return err
}

// isScripted reports whether an agent's model spoke, and from a script.
func (r *run) isScripted(agent string, t *trace.Trace) bool {
	spoke := func(e trace.Event) bool { return e.Model != nil && e.Agent == agent }
	return r.testCase.Scripts()[agent] != nil && slices.ContainsFunc(t.Events, spoke)
}

// slot returns an agent's slot on the lane, with its services pointed at this run.
func (r *run) slot(a *project.Agent) (*lane.Slot, error) {
	slot, err := r.lane.Slot(a)
	if err != nil {
		return nil, err
	}
	r.programs = append(r.programs, a)
	r.withheld = append(r.withheld, slot.Withheld...)
	attach(r, slot)
	return slot, nil
}

// deliver gives an agent one input, and returns its reply. A crash is a reply too.
func (r *run) deliver(a *project.Agent, input any) (trace.Event, error) {
	slot, err := r.slot(a)
	if err != nil {
		return trace.Event{}, err
	}
	return hop.Deliver(r.ctx, withPeer(r, slot), a.Name, input, &r.log)
}

// talkTo gives an agent the scenario's input or its conversation, and returns its last reply. The caller
// may set the hooks of talk, and this fills in the rest.
func (r *run) talkTo(a *project.Agent, talk agent.Conversation) (trace.Event, error) {
	if r.scenario.Input != nil {
		return r.deliver(a, r.scenario.Input.Value)
	}
	slot, err := r.slot(a)
	if err != nil {
		return trace.Event{}, err
	}
	talk.Turns, talk.Traffic = r.scenario.Turns(), slot.Traffic
	return hop.Converse(r.ctx, withPeer(r, slot), a.Name, talk, &r.log)
}
