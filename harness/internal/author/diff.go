package author

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/baton/harness/internal/engine"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/scenario"
	"example.com/baton/harness/internal/snapshot"
	"example.com/baton/internal/value"
)

// A comparison holds a project against an earlier commit.
type comparison struct {
	suite        *engine.Suite
	base         revision
	old, touched []string // the base's goldens, and those of them that have changed
	notes        Notes
	broken       bool
	tried        int
}

// Diff says in words how the goldens differ from those of a git ref, and gives today's receivers the
// handoffs of both. It reports whether the receivers still take all of them.
func Diff(ctx context.Context, options engine.Options, ref string) (notes Notes, compatible bool, err error) {
	c := &comparison{}
	if c.suite, err = engine.Load(options); err != nil {
		return nil, false, err
	}
	defer c.suite.Close()
	if c.base, err = revisionAt(ctx, c.suite.Project.Dir, ref); err != nil {
		return nil, false, err
	}
	if c.old, err = c.base.all(); err != nil {
		return nil, false, err
	}
	if c.touched, err = c.base.touched(); err != nil {
		return nil, false, err
	}
	now, err := c.suite.Goldens.Names()
	if err != nil {
		return nil, false, err
	}
	scenarios := map[string]*scenario.Scenario{}
	for _, sc := range c.suite.Scenarios {
		scenarios[sc.ID] = sc
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.old, now)))) {
		if err := c.compare(name, scenarios[path.Dir(name)]); err != nil {
			return c.notes, false, err
		}
	}
	if c.notes == nil {
		c.notes.add("same", "no golden has changed since %s", ref)
	}
	if !c.broken {
		c.notes.add("ok", "today's receivers take the %s of %s", count(c.tried, "handoff"), ref)
	}
	return c.notes, !c.broken, nil
}

func has(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// compare tells of one golden. sc is the scenario whose own folder holds it, if any.
func (c *comparison) compare(name string, sc *scenario.Scenario) error {
	folder, file := path.Dir(name), path.Base(name)
	switch {
	case file == golden.WritesFile, file == golden.ReplyFile: // These are told with their handoff.
	case !has(c.old, name):
		c.notes.add("new", "%s", golden.File(name))
	case !c.suite.Goldens.Has(name):
		c.notes.add("gone", "%s", golden.File(name))
	case file == "handoff":
		return c.compareHandoffs(folder, sc)
	case !has(c.touched, name):
	case file == "route":
		before, err := c.base.read(name)
		after, unread := c.suite.Goldens.Read(name)
		if err = cmp.Or(err, unread); err != nil {
			return err
		}
		c.notes.add("changed", "%s: the route is %s, and was %s", folder, flow(after.Value), flow(before.Value))
	default:
		c.notes.add("changed", "%s: what the model was asked, or answered", golden.File(name))
	}
	return nil
}

func (c *comparison) compareHandoffs(folder string, sc *scenario.Scenario) error {
	after, err := c.suite.Goldens.Snapshot(folder)
	if err != nil {
		return err
	}
	before := after
	isTouched := func(file string) bool { return has(c.touched, folder+"/"+file) }
	if slices.ContainsFunc([]string{golden.HandoffFile, golden.WritesFile, golden.ReplyFile}, isTouched) {
		if before, err = golden.ReadSnapshot(folder, c.base.read); err != nil {
			return err
		}
	}
	var contract *project.Contract
	sender := value.Text(cmp.Or[any](value.Loc{"from_agent"}.In(after.Handoff), "the sender"))
	if sc != nil && sc.Contract.Text != "" {
		contract = c.suite.Project.Contracts[sc.Contract.Text]
		sender = contract.From.Text
	}
	diff := snapshot.Between(c.suite.Project, contract, before, after)
	fields := diff.Handoff
	var lines []string
	for _, d := range fields {
		lines = append(lines, inWords(sender, d))
	}
	for _, d := range diff.InWrites() {
		lines = append(lines, writeInWords(d))
	}
	for _, d := range diff.Reply {
		lines = append(lines, "in the reply, "+value.Describe(d))
	}
	if lines != nil {
		c.notes.add("changed", "%s\n  %s", folder, strings.Join(lines, "\n  "))
	}
	if sc == nil || c.suite.PairOf(sc) == nil || after.Missing {
		return nil
	}
	return c.tryBoth(bench{c.base.ctx, c.suite, sc, contract}, before, after, fields)
}

func inWords(sender string, d value.Difference) string {
	switch d.Change {
	case "added":
		return fmt.Sprintf("%s now sends %s, as %s", sender, d.Path, value.Short(d.Got))
	case "removed":
		return fmt.Sprintf("%s no longer sends %s", sender, d.Path)
	}
	return fmt.Sprintf("%s sends %s as %s, no longer as %s", sender, d.Path, value.Short(d.Got), value.Short(d.Want))
}

func writeInWords(d value.Difference) string {
	switch d.Change {
	case "added":
		return fmt.Sprintf("new in the writes: %s, %s", d.Path, value.Short(d.Got))
	case "removed":
		return "gone from the writes: " + d.Path
	}
	return fmt.Sprintf("%s is %s, no longer %s", d.Path, value.Short(d.Got), value.Short(d.Want))
}
