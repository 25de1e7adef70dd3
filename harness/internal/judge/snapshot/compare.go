package snapshot

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Comparer compares the snapshot of a run with a golden.
type Comparer struct {
	// Contract says what is prose, volatile, unordered or optional.
	Contract *project.Contract
	// Analysis tells the run's own values from those that it was given.
	Analysis *provenance.Analysis
	// Calls are those of the run, which show the ids that its writes created.
	Calls []trace.CallAt
}

// Diff is how a snapshot differs from a golden.
type Diff struct {
	Handoff, Reply []value.Difference
	Writes         []WriteDiff
}

// WriteDiff is one difference in the writes.
type WriteDiff struct {
	value.Difference
	Agent, Op string
	// Field is the place within the request that differs. It is empty if a whole write is new or gone.
	Field string
}

// IsEmpty reports whether nothing differs.
func (d Diff) IsEmpty() bool { return len(d.Handoff)+len(d.Writes)+len(d.Reply) == 0 }

// InWrites returns the differences in the writes, whoever made them.
func (d Diff) InWrites() (diff []value.Difference) {
	for _, w := range d.Writes {
		diff = append(diff, w.Difference)
	}
	return diff
}

// Between compares two goldens of one scenario. The contract may be nil.
func Between(p *project.Project, contract *project.Contract, before, after *Snapshot) Diff {
	contract = cmp.Or(contract, &project.Contract{})
	analysis := provenance.Analyze(trace.New(nil), provenance.Context{Project: p, Contract: contract})
	return Comparer{Contract: contract, Analysis: analysis}.Compare(before, after)
}

// Compare lists how a run differs from a golden. Replies are compared only if both have one.
func (c Comparer) Compare(golden, run *Snapshot) Diff {
	want, got := c.normalizers(golden, run, true)
	// A mock mints ids in the order of the calls. If the records were created in the same order as in
	// the golden, their ids must be the same too, which shows that later calls refer to the right ones.
	if len(c.Contract.Optional) == 0 && slices.Equal(c.creations(want, golden), c.creations(got, run)) {
		want, got = c.normalizers(golden, run, false)
	}
	diff := Diff{
		Handoff: value.Diff(want.message(golden.Handoff), got.message(run.Handoff)),
		Writes:  diffWrites(want.writes(golden), got.writes(run)),
	}
	if golden.Reply != nil && run.Reply != nil {
		diff.Reply = value.Diff(want.reply(golden.Reply), got.reply(run.Reply))
	}
	return diff
}

// normalizers returns one normalizer for each side. With mockIDs, the ids that the mocks minted count as minted.
func (c Comparer) normalizers(golden, run *Snapshot, mockIDs bool) (want, got normalizer) {
	var times map[string]string
	timeMark := func(stamp string) string {
		if times == nil {
			times = c.sameTimes(golden, run)
		}
		return cmp.Or(times[stamp], stamp)
	}
	isMinted, withTurns := c.mintedUUIDs(golden, run), golden.HasTurns() && run.HasTurns()
	side := func(s *Snapshot) normalizer {
		minted := slices.Concat(c.Contract.VolatileValues(s.Handoff), c.createdIDs(s.Writes, mockIDs))
		return normalizer{Comparer: c, minted: minted, timeMark: timeMark, isMinted: isMinted, withTurns: withTurns}
	}
	return side(golden), side(run)
}

func (n normalizer) reply(r *Reply) any {
	out := map[string]any{"outcome": string(r.Outcome)}
	if r.Fields != nil {
		out["fields"] = n.message(r.Fields)
	}
	if r.ReachedOutput != nil {
		out["reached_output"] = *r.ReachedOutput
	}
	lists := map[string][]int{"unshown_turns": r.UnshownTurns, "turns_without_model": r.TurnsWithoutModel}
	for key, turns := range lists {
		if len(turns) > 0 {
			out[key], _ = value.From(turns) // A list of numbers is always JSON.
		}
	}
	return out
}

// creations returns the keys of a snapshot's writes to the operations that create records, in order.
func (c Comparer) creations(n normalizer, s *Snapshot) (keys []string) {
	creates := map[[2]string]bool{}
	for _, call := range c.Calls {
		if call.Created != "" {
			creates[[2]string{call.Agent, call.Op}] = true
		}
	}
	for _, w := range s.Writes {
		if creates[[2]string{w.Agent, w.Op}] {
			keys = append(keys, n.normalWrite(w).key)
		}
	}
	return keys
}

// createdIDs returns what the writes hold in the places where this run's agents made up the id of a new
// record. With mockIDs it also returns the ids that the mocks minted in this run.
func (c Comparer) createdIDs(writes []Write, mockIDs bool) (ids []string) {
	type place struct{ op, at string }
	chosen := map[place]bool{}
	for _, call := range c.Calls {
		if !c.Analysis.CreatesNewID(call) {
			continue
		}
		if mockIDs {
			ids = append(ids, call.Created)
		}
		value.Scalars([]any{call.Path, call.Body}, func(at value.Loc, text string) {
			if text == call.Created && c.Analysis.IDs.IsIDField(at.Field()) {
				chosen[place{call.Op, at.String()}] = true
			}
		})
	}
	if len(chosen) == 0 {
		return ids
	}
	for _, w := range writes {
		value.Scalars([]any{w.Path, w.Body}, func(at value.Loc, text string) {
			if chosen[place{w.Op, at.String()}] {
				ids = append(ids, text)
			}
		})
	}
	return ids
}
