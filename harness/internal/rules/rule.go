package rules

import (
	"fmt"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// Rule is one way in which a handoff fails. Its texts are Markdown, and make up docs/rules.md.
type Rule struct {
	Name string
	Doc  string // when it is broken
	Cure string // what to change

	run   func(*story, *findings) // nil if only the engine, the gateway or a hop can tell
	blind bool                    // it needs no sight of calls, so it holds in production too
	hop   func(*Hop, *findings)   // what it checks on a hop of a workflow
}

var all = []Rule{
	crashed, noHandoff, doubleHandoff, badRoute, schema, missingID, notDelivered, inventedID, didNotAsk,
	needlessQuestion, repeatedQuestion, lostApproval, lostFact, prematureHandoff, inventedValue,
	unreportedAction, falseClaim, repeatedAction, overLimit, unapprovedAction, relitigatedDecision, ignoredQuestion,
	outOfScope, badCall, leak, contextBleed, overSharing, overBudget, incompleteReturn, falseProvenance,
	danglingReference, acceptedVersion, expectation, golden,
	modelMiss, unusedTurn, outsideCall,
	outsideRole, lostUpdate, artifactFork, circularDelegation, tooManyHops, swallowedQuestion, lostResult,
}

// All lists the rules, in the order in which their findings are reported.
func All() []Rule { return slices.Clone(all) }

// Names lists the rules' names.
func Names() []string {
	names := make([]string, len(all))
	for i, rule := range all {
		names[i] = rule.Name
	}
	return names
}

// findings collects what one rule finds.
type findings struct {
	rule string
	list []result.Finding
}

// add records a finding. The caller may fill in more of it, until the next call.
func (f *findings) add(agent string, at value.Pos, format string, args ...any) *finding {
	f.list = append(f.list, result.Finding{Rule: f.rule, Agent: agent, Pos: at, Message: fmt.Sprintf(format, args...)})
	return (*finding)(&f.list[len(f.list)-1])
}

type finding result.Finding

// seeing names the events that show the fault.
func (f *finding) seeing(events ...int) *finding {
	f.Events = events
	return f
}

func (f *finding) about(v string) *finding {
	f.Value = v
	return f
}

func (f *finding) wanting(format string, args ...any) *finding {
	f.Wanted = fmt.Sprintf(format, args...)
	return f
}

// Waive gives each finding the reason of the waiver that excuses it, if one does.
func Waive(found []result.Finding, waivers []project.Waiver) {
	for _, waiver := range waivers {
		for i := range found {
			if found[i].Rule == waiver.Rule.Text {
				found[i].Waived = waiver.Reason.Text
			}
		}
	}
}
