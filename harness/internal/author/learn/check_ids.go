package learn

import (
	"context"
	"errors"
	"slices"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/harness/result"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// CheckIDs reports whether every contract's ids are still those that its receiver needs. It takes each
// field of each scenario's handoff away or, in an app, looks at the ids that the receiver uses.
func CheckIDs(ctx context.Context, options engine.Options) (notes author.Notes, status result.Status, err error) {
	suite, err := engine.Load(options)
	if err != nil {
		return nil, result.Errored, err
	}
	defer suite.Close()
	idsByContract := map[string][]need{}
	var stale []*result.Result
	isUnjudged := map[string]bool{} // by contract
	for _, sc := range suite.Scenarios {
		if sc.Under == nil || sc.Expect.Asks.Text != "" || sc.ExpectsNoHandoff() ||
			suite.ReceiverIsElsewhere(sc.Under) {
			continue
		}
		idsOf := idsOfPair
		if suite.Project.Watched(sc.Under) != nil {
			idsOf = idsOfApp
		}
		ids, err := idsOf(author.Runner{Ctx: ctx, Suite: suite, Scenario: sc})
		if trial, isStale := errors.AsType[author.StaleTrial](err); isStale {
			stale = append(stale, trial.Result)
			isUnjudged[sc.Under.Name] = true
		} else if err != nil {
			return nil, result.Errored, err
		}
		idsByContract[sc.Under.Name] = append(idsByContract[sc.Under.Name], ids...)
	}
	if len(idsByContract) == 0 {
		return nil, result.Errored, value.Usage("no scenario gives a receiver a whole handoff, so nothing was checked").
			WithFix("add a scenario under a contract; those of a workflow are left out")
	}
	for _, name := range project.Names(idsByContract) {
		if !isUnjudged[name] { // An id may seem unused because only the stale scenario needs it.
			notes = append(notes, compareIDs(suite.Project.Contracts[name], idsByContract[name])...)
		}
	}
	isBroken := notes != nil
	notes.AddStale(stale)
	switch {
	case isBroken:
		return notes, result.Failed, nil
	case stale != nil:
		return notes, result.Stale, nil
	}
	notes.Add("ok", "%s: the ids are those that the receivers need", naming.Counted(len(idsByContract), "contract"))
	return notes, result.Passed, nil
}

// idsOfPair returns the ids in a scenario's handoff, with what the receiver does without each.
func idsOfPair(r author.Runner) ([]need, error) {
	golden, err := r.Suite.Goldens.Snapshot(r.Scenario.ID)
	var ignored []string
	switch given := r.Scenario.Handoff; {
	case given != nil: // Such a scenario has no golden.
		golden, ignored = &snapshot.Snapshot{Handoff: given.Value}, []string{"golden"}
	case err != nil:
		return nil, err
	case golden.Missing:
		return nil, r.Scenario.Pos.Errorf("the scenario has no golden").WithFix("record it with `baton test --update`")
	}
	trials, err := r.RunReceiver(golden, golden.Handoff)
	if err != nil {
		return nil, err
	}
	whole := trials[0]
	if failures := whole.Failures(ignored...); len(failures) > 0 {
		return nil, errMustPass(r.Scenario, failures[0])
	}
	needs, err := findNeeds(r, golden, whole)
	isOther := func(n need) bool { return !n.isID || n.isCoveredBy(r.Contract().Volatile...) }
	return slices.DeleteFunc(needs, isOther), err
}

func errMustPass(sc *scenario.Scenario, failure result.Finding) error {
	return sc.Pos.Errorf("the scenario fails on the whole handoff: %s", failure.Message).
		WithFix("get `baton test` to pass first")
}

// compareIDs returns a note for each id that the receiver needs and the contract lacks, and for each
// that the contract lists and the receiver has no use for.
func compareIDs(c *project.Contract, ids []need) (notes author.Notes) {
	missing := map[string]bool{}
	for _, n := range ids {
		if n.isNeeded && !n.isCopy && !n.isDeclaredBy(c.IDs...) {
			missing[n.path] = true
		}
	}
	for _, path := range project.Names(missing) {
		notes.Add("missing", "%s: %s needs %s, which is not among the ids of %s", c.Pos, c.To, path, c.Name)
	}
	for _, id := range c.IDs {
		held := slices.DeleteFunc(slices.Clone(ids), func(n need) bool { return !n.isDeclaredBy(id) })
		isUsed := slices.ContainsFunc(held, func(n need) bool { return n.isNeeded || n.isSent })
		if len(held) > 0 && !id.Recoverable && !isUsed {
			notes.Add("unused", "%s: %s does not need %s", id.Path.Pos, c.To, id.Path)
		}
	}
	return notes
}
