// Package diff explains how the goldens have changed since a commit, and whether that breaks a receiver, for
// `baton diff`.
package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/author/yaml"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/harness/result"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A comparison compares a project's goldens with those of an earlier commit, the base.
type comparison struct {
	suite *engine.Suite
	base  revision
	// inBase names the base's goldens, and changed those of them that have changed since. Both are sorted.
	inBase, changed []string

	notes         author.Notes
	handoffsTried int // between separate agents
	appHandoffs   int
	incompatible  bool
	// stale holds the cases that could not be judged, since their model requests have changed.
	stale []*result.Result
}

// Since says in words how the goldens differ from those of a git ref, and gives today's receivers the
// handoffs of both. They pass if the receivers take all of them, and today's senders match today's goldens.
func Since(ctx context.Context, options engine.Options, ref string) (author.Notes, result.Status, error) {
	suite, err := engine.Load(options)
	if err != nil {
		return nil, result.Errored, err
	}
	defer suite.Close()
	c := &comparison{suite: suite}
	if c.base, err = revisionAt(ctx, suite.Project.Dir, ref); err != nil {
		return nil, result.Errored, err
	}
	if err := c.compareAll(); err != nil {
		return c.notes, result.Errored, err
	}
	if err := c.checkGoldensAreCurrent(); err != nil {
		return c.notes, result.Errored, err
	}
	c.notes.AddStale(c.stale)
	if c.notes == nil {
		c.notes.Add("same", "no golden has changed since %s", ref)
	}
	switch {
	case c.incompatible:
		return c.notes, result.Failed, nil
	case c.stale != nil:
		return c.notes, result.Stale, nil
	}
	if c.handoffsTried > 0 {
		c.notes.Add("ok", "today's receivers take the %s of %s", naming.Counted(c.handoffsTried, "handoff"), ref)
	}
	if c.appHandoffs > 0 {
		c.notes.Add("ok", "%s inside apps lost no id since %s", naming.Counted(c.appHandoffs, "handoff"), ref)
	}
	return c.notes, result.Passed, nil
}

func (c *comparison) compareAll() (err error) {
	if c.inBase, err = c.base.goldens(); err != nil {
		return err
	}
	if c.changed, err = c.base.changedGoldens(); err != nil {
		return err
	}
	current, err := c.suite.Goldens.Names()
	if err != nil {
		return err
	}
	scenarios := map[string]*scenario.Scenario{}
	for _, sc := range c.suite.Scenarios {
		scenarios[sc.ID] = sc
	}
	names := slices.Concat(c.inBase, current)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if err := c.compare(name, scenarios[path.Dir(name)]); err != nil {
			return err
		}
	}
	return nil
}

func isIn(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// compare describes the changes to one golden file. sc is the scenario whose own folder holds it, or nil.
func (c *comparison) compare(name string, sc *scenario.Scenario) error {
	folder, file := path.Dir(name), path.Base(name)
	switch {
	case file == golden.WritesFile, file == golden.ReplyFile: // These are described with their handoff.
	case !isIn(c.inBase, name):
		c.notes.Add("new", "%s", golden.File(name))
	case !c.suite.Goldens.Has(name):
		c.notes.Add("gone", "%s", golden.File(name))
		if file == golden.HandoffFile {
			return c.compareMoved(folder)
		}
	case file == golden.HandoffFile:
		return c.compareInPlace(folder, sc)
	case !isIn(c.changed, name):
	case file == golden.RouteFile:
		return c.compareRoutes(name)
	default:
		c.notes.Add("changed", "%s: what the model was asked, or answered", golden.File(name))
	}
	return nil
}

func (c *comparison) compareRoutes(name string) error {
	before, err := c.readBase(name)
	if err != nil {
		return err
	}
	after, err := c.suite.Goldens.Read(name)
	if err != nil {
		return err
	}
	c.notes.Add("changed", "%s: the route is %s, and was %s",
		path.Dir(name), yaml.Flow(after.Value), yaml.Flow(before.Value))
	return nil
}

// readSnapshots returns a folder's snapshot in the base and today. If no file has changed, they are the same pointer.
func (c *comparison) readSnapshots(folder string) (before, after *snapshot.Snapshot, err error) {
	if after, err = c.suite.Goldens.Snapshot(folder); err != nil {
		return nil, nil, err
	}
	for _, file := range []string{golden.HandoffFile, golden.WritesFile, golden.ReplyFile} {
		if isIn(c.changed, folder+"/"+file) {
			before, err = golden.ReadSnapshot(folder, c.readBase)
			return before, after, err
		}
	}
	return after, after, nil
}

// readBase returns one of the base's goldens, or nil if it has none of that name.
func (c *comparison) readBase(name string) (*value.Node, error) {
	if !isIn(c.inBase, name) {
		return nil, nil
	}
	return c.base.readFile(golden.File(name))
}

// compareInPlace compares a golden that the base and today both have in one folder.
func (c *comparison) compareInPlace(folder string, sc *scenario.Scenario) error {
	before, after, err := c.readSnapshots(folder)
	if err != nil {
		return err
	}
	if err := c.compareSnapshots(folder, sc, before, after); err != nil || sc != nil {
		return err
	}
	return c.compareMoved(folder) // The scenario may have moved without its golden.
}

func (c *comparison) compareSnapshots(folder string, sc *scenario.Scenario, before, after *snapshot.Snapshot) error {
	var contract *project.Contract
	sender := value.Text(cmp.Or[any](value.Loc{"from_agent"}.In(after.Handoff), "the sender"))
	if sc != nil && sc.Under != nil {
		contract = sc.Under
		sender = contract.From.Text
	}
	if c.suite.Project.Watched(contract) != nil {
		c.compareInApp(sc, before, after)
		return nil
	}
	diff := snapshot.Between(c.suite.Project, contract, before, after)
	c.noteChanges(folder, diff, func(d value.Difference) string { return describeHandoffChange(sender, d) })
	if contract == nil || after.Missing || sc.ExpectsNoHandoff() {
		return nil
	}
	if c.suite.ReceiverIsElsewhere(contract) {
		if len(diff.Handoff) > 0 {
			c.notes.Add("untried", "%s: %s lives elsewhere, so run `baton verify` in its project", folder, contract.To)
		}
		return nil
	}
	c.handoffsTried++
	check := compatibilityCheck{
		Runner: author.Runner{Ctx: c.base.ctx, Suite: c.suite, Scenario: sc}, before: before, after: after, diff: diff,
	}
	problems, err := check.problems()
	// Recording the change settles today's handoff. An older one needs the live model, as the error says.
	if stale, isStale := errors.AsType[author.StaleTrial](err); isStale && len(diff.Handoff) == 0 {
		c.stale = append(c.stale, stale.Result)
		return nil
	}
	if err == nil {
		c.noteBreak(problems)
	}
	return err
}

func (c *comparison) compareInApp(sc *scenario.Scenario, before, after *snapshot.Snapshot) {
	// The messages are in the golden to be read. Their wording is never compared.
	contract := project.Merge(sc.Under, &project.Contract{Prose: value.MustPaths(project.Transcript)})
	diff := snapshot.Between(c.suite.Project, contract, before, after)
	c.noteChanges(sc.ID, diff, func(d value.Difference) string { return describeAppChange(sc.Under, d) })
	c.appHandoffs++
	for _, line := range lostIDs(sc.Under, before, after) {
		c.noteBreak([]string{sc.ID + ": " + line})
	}
}

func (c *comparison) noteBreak(lines []string) {
	if len(lines) > 0 {
		c.incompatible = true
		c.notes.Add("BREAKS", "%s", strings.Join(lines, "\n  "))
	}
}

// noteChanges says how a folder's snapshot has changed, if it has. describe words a change to the handoff.
func (c *comparison) noteChanges(folder string, diff snapshot.Diff, describe func(value.Difference) string) {
	var lines []string
	for _, d := range diff.Handoff {
		lines = append(lines, describe(d))
	}
	for _, d := range diff.InWrites() {
		lines = append(lines, describeWriteChange(d))
	}
	for _, d := range diff.Reply {
		lines = append(lines, "in the reply, "+value.Describe(d))
	}
	if lines != nil {
		c.notes.Add("changed", "%s\n  %s", folder, strings.Join(lines, "\n  "))
	}
}

func describeHandoffChange(sender string, d value.Difference) string {
	switch d.Change {
	case "added":
		return fmt.Sprintf("%s now sends %s, as %s", sender, d.Path, value.Short(d.Got))
	case "removed":
		return fmt.Sprintf("%s no longer sends %s", sender, d.Path)
	}
	return fmt.Sprintf("%s sends %s as %s, no longer as %s", sender, d.Path, value.Short(d.Got), value.Short(d.Want))
}

func describeWriteChange(d value.Difference) string {
	switch d.Change {
	case "added":
		return fmt.Sprintf("new in the writes: %s, %s", d.Path, value.Short(d.Got))
	case "removed":
		return "gone from the writes: " + d.Path
	}
	return fmt.Sprintf("%s is %s, no longer %s", d.Path, value.Short(d.Got), value.Short(d.Want))
}
