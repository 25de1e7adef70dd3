package author

import (
	"context"
	"maps"
	"slices"

	"example.com/baton/harness/internal/engine"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/snapshot"
	"example.com/baton/internal/value"
)

// CheckNeeds takes each field of each scenario's handoff away, and reports whether every contract's ids
// are still those that its receiver needs.
func CheckNeeds(ctx context.Context, options engine.Options) (notes Notes, holds bool, err error) {
	suite, err := engine.Load(options)
	if err != nil {
		return nil, false, err
	}
	defer suite.Close()
	found := map[string][]field{} // by contract
	for _, sc := range suite.Scenarios {
		b := bench{ctx, suite, sc, suite.PairOf(sc)}
		if b.contract == nil || sc.Expect.Asks.Text != "" {
			continue
		}
		g, err := b.golden()
		if err != nil {
			return nil, false, err
		}
		fields, whole, err := b.needs(g)
		if err != nil {
			return nil, false, err
		}
		if wrong := faults(whole); len(wrong) > 0 {
			return nil, false, sc.Pos.Errorf("its receiver fails on the whole handoff: %s", wrong[0].Message).WithFix("get `baton test` to pass first")
		}
		found[b.contract.Name] = append(found[b.contract.Name], slices.DeleteFunc(fields, func(f field) bool {
			return !f.isID || covers(b.contract.Volatile, f)
		})...)
	}
	if len(found) == 0 {
		return nil, false, usage("no scenario gives a receiver a whole handoff, so nothing was checked").
			WithFix("learn needs a receiver that runs alone, outside a watched app or a workflow")
	}
	for _, name := range project.Names(found) {
		notes = append(notes, drift(suite.Project.Contracts[name], found[name])...)
	}
	if notes == nil {
		notes.add("ok", "%s: the ids are those that the receivers need", count(len(found), "contract"))
		return notes, true, nil
	}
	return notes, false, nil
}

func (b bench) golden() (*snapshot.Snapshot, error) {
	if given := b.scenario.Handoff; given != nil {
		g := &snapshot.Snapshot{Handoff: given.Value}
		results, err := b.receive(g, g.Handoff) // It has no golden, so its own run stands for one.
		if err == nil {
			g.Writes = b.writes(results[0])
		}
		return g, err
	}
	g, err := b.suite.Goldens.Snapshot(b.scenario.ID)
	if err == nil && g.Missing {
		err = b.scenario.Pos.Errorf("the scenario has no golden").WithFix("record it with `baton test --update`")
	}
	return g, err
}

func drift(c *project.Contract, ids []field) (notes Notes) {
	missing := map[string]bool{}
	for _, f := range ids {
		missing[f.path] = missing[f.path] || f.needed && !f.copies && !declares(c, f)
	}
	for _, path := range slices.Sorted(maps.Keys(missing)) {
		if missing[path] {
			notes.add("missing", "%s: %s needs %s, which is not among the ids of %s", c.Pos, c.To, path, c.Name)
		}
	}
	for _, id := range c.IDs {
		one := &project.Contract{IDs: []project.ID{id}}
		own := slices.DeleteFunc(slices.Clone(ids), func(f field) bool { return !declares(one, f) })
		if len(own) > 0 && !id.Recoverable && !slices.ContainsFunc(own, func(f field) bool { return f.needed || f.sent }) {
			notes.add("unused", "%s: %s does not need %s", id.Path.Pos, c.To, id.Path)
		}
	}
	return notes
}

// declares reports whether one of a contract's ids stands for a field, or for a copy of it.
func declares(c *project.Contract, f field) bool {
	return slices.ContainsFunc(c.IDs, func(id project.ID) bool {
		held, _ := id.Path.First(f.handoff)
		return covers([]value.Path{id.Path}, f) || value.Equal(held, f.values[0])
	})
}

func covers(paths []value.Path, f field) bool {
	return slices.ContainsFunc(paths, func(path value.Path) bool {
		return slices.ContainsFunc(path.Select(f.handoff), func(m value.Match) bool { return f.places[0].Within(m.At) || m.At.Within(f.places[0]) })
	})
}
