// Package rules turns the trace of one case into findings and a verdict.
//
// Start at [Judge], the only entry point. It reads no file, clock or socket, and no rule asks how the
// trace was collected: each states the evidence that it needs, and is skipped where that is absent.
// Each rule has a file named rule_NAME.go. Rule names are stable, and the wording of messages is not.
package rules

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Contracts is all that a trace is held to. With the zero value, only the rules that need no project apply.
type Contracts struct {
	Project *project.Project
	// Pos is where a finding points that has no line of its own, usually the scenario.
	Pos value.Pos
	// Handoffs holds the terms of each handoff that has any.
	Handoffs map[*trace.Handoff]Terms
	// Task holds the terms of a workflow's task as a whole.
	Task TaskTerms
	// Untested names the workflows' contracts that no scenario reaches, if this case answers for them.
	Untested []string
	// Waive excuses rules in the whole trace. A contract's own waivers apply to its handoff.
	Waive []project.Waiver
	// Excuse, if set, may waive single findings once all rules have run, so it changes nothing that they find.
	Excuse func([]result.Finding)

	// Updating says that the run is one with --update, so that no finding advises that flag.
	Updating bool

	// Records is the data that the mocks started with.
	Records *provenance.Records
	// IsConstant reports whether a text is an enum, a const or a default of an API's description.
	IsConstant func(text string) bool
	// Operations, if set, returns the operations of the APIs that change something.
	Operations func() []trace.Action
	// APIFields, if set, returns a new map of the fields in the APIs' descriptions.
	APIFields func() map[string][]string
	Secrets   redact.Secrets
}

// Terms is what one handoff is held to. Any field may be nil.
type Terms struct {
	// Contracts has several entries only where several senders meet in one handoff.
	Contracts []*project.Contract
	// Expect is what the scenario says must hold, given the whole handoff.
	Expect *project.Expect
	Golden *snapshot.Snapshot
	// ReceiverOnly says that the golden holds only the receiver's writes, and not those of the whole trace.
	ReceiverOnly bool
	// Varies names what may vary between two runs, besides what the contracts name.
	Varies *project.Contract
}

// TaskTerms is what a workflow's task is held to. Any field may be nil.
type TaskTerms struct {
	Expect *project.Expect
	// Route is the golden's list of hops. Its Roles are nil if none has been recorded.
	Route *Route
}

// Route is the role of each hop of a task, as a golden lists them.
type Route struct {
	Roles []string
	Pos   value.Pos
}

// Judgement is what the rules made of one trace.
type Judgement struct {
	Findings []result.Finding
	// Verdict is what the receiver did about something that was taken out of its handoff, if anything was.
	Verdict string
	// Changes lists how the model requests differ from the recorded ones. IsStale says that there are some, and that
	// the code broke no rule.
	Changes []result.Change
	IsStale bool

	evidence *evidence
	owners   map[string]*handoff // by the key of each finding
}

// Judge applies every rule for which the trace and the contracts hold the evidence.
func Judge(t *trace.Trace, c Contracts) *Judgement {
	e := newEvidence(t, c)
	j := &Judgement{evidence: e}
	// An agent that met an error of Baton's, in place of its model's answer, shows nothing about itself.
	stages := []stage{always}
	if len(t.Misses) == 0 || e.stop() != nil {
		stages = []stage{always, normally, ifSound, afterAll}
	}
	if len(t.Misses) == 0 && t.Stale == nil {
		j.Verdict = decideVerdicts(e)
	}
	found := &findings{evidence: e, owners: map[string]*handoff{}}
	for _, current := range stages {
		for _, rule := range all {
			if current == ifSound && result.FirstBroken(found.list) != nil {
				break
			}
			rule.apply(current, e, found)
		}
	}
	j.Findings, j.owners = found.sorted(), found.owners
	if c.Excuse != nil {
		c.Excuse(j.Findings)
	}
	if t.Stale != nil {
		j.noteChanges(t.Stale)
	}
	if broken := result.FirstBroken(j.Findings); broken != nil && broken.Rule == mockMiss.Name {
		j.Verdict = "" // What the receiver did after the mock had failed it says nothing about it.
	}
	return j
}

// Broken reports whether there is a finding that no waiver excuses.
func (j *Judgement) Broken() bool { return result.FirstBroken(j.Findings) != nil }

// BrokenApartFrom is [Judgement.Broken] for all rules but one.
func (j *Judgement) BrokenApartFrom(rule string) bool {
	return slices.ContainsFunc(j.Findings, func(f result.Finding) bool { return f.Waived == "" && f.Rule != rule })
}

// HandoffOf returns the handoff that a finding is about, or else the one that gave the blamed agent its work. It may
// be nil.
func (j *Judgement) HandoffOf(f result.Finding) *trace.Handoff {
	if owner := j.owners[findingKey(f)]; owner != nil {
		return owner.Handoff
	}
	return nil
}

// Sources says where each id that an agent used came from.
func (j *Judgement) Sources() (sources []result.Source) {
	for _, u := range j.evidence.ids.FirstUses() {
		sources = append(sources, u.Source)
	}
	return sources
}

// Snapshot returns a handoff of the trace as a golden would hold it, and what compares it with one.
func (j *Judgement) Snapshot(h *trace.Handoff) (*snapshot.Snapshot, snapshot.Comparer) {
	own := j.evidence.handoffOf(h)
	return own.snapshot(), own.comparer()
}
