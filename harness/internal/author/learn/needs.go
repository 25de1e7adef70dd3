package learn

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// maxFields bounds the runs that one handoff costs.
const maxFields = 300

// A need is a field of a handoff, with what its receiver does with it and without it.
type need struct {
	field
	isID     bool
	isCopy   bool // it is an id that an earlier field holds too
	isSent   bool // the receiver passes it to an API
	isNeeded bool // without it, the receiver behaves differently
}

// isRequiredID reports whether a contract should list the field under ids.
func (n need) isRequiredID() bool { return n.isID && !n.isCopy && (n.isNeeded || n.isSent) }

// findNeeds gives the receiver a golden's handoff without each field in turn. whole is the receiver's
// run on the whole handoff, with which each of those runs is compared.
func findNeeds(r author.Runner, golden *snapshot.Snapshot, whole author.Trial) ([]need, error) {
	if !hasFields(golden.Handoff) {
		return nil, nil
	}
	fields := fieldsOf(golden.Handoff)
	if len(fields) > maxFields {
		return nil, value.Usage("the handoff has %d fields, and learn tries up to %d", len(fields), maxFields)
	}
	needs := make([]need, len(fields))
	var removals []any
	seenIDs := map[string]bool{}
	for i, f := range fields {
		without, ids, _ := value.Remove(golden.Handoff, f.places)
		n := need{field: f, isSent: sendsAny(whole, ids)}
		n.isID = f.isNamedLikeID() || n.isSent && isOneWord(f.values[0], ids[0])
		if n.isID {
			n.isCopy = seenIDs[fmt.Sprint(ids)]
			seenIDs[fmt.Sprint(ids)] = true
		} else {
			without = withoutField(f)
		}
		needs[i] = n
		removals = append(removals, without)
	}
	rounds := 1
	if isLive(whole) {
		rounds = sampleRuns // One answer of a real model shows little, so the majority of several decides.
	}
	// The whole handoff is given again first, to show what differs between runs in any case.
	repeats := slices.Repeat([]any{golden.Handoff}, sampleRuns-1)
	trials, err := r.RunReceiver(whole.Snapshot, slices.Concat(repeats, slices.Repeat(removals, rounds))...)
	if err != nil {
		return nil, err
	}
	usual := newControl(whole, trials[:len(repeats)], r.Contract().To.Text)
	for i := range needs {
		var draws []author.Trial
		for round := range slices.Chunk(trials[len(repeats):], len(needs)) {
			draws = append(draws, round[i])
		}
		needs[i].isNeeded = 2*countOf(draws, usual.matches) < rounds
	}
	return needs, nil
}

// sendsAny reports whether one of the ids went into a call.
func sendsAny(t author.Trial, ids []string) bool {
	return slices.ContainsFunc(t.Sources, func(s result.Source) bool {
		return slices.Contains(ids, s.ID) && t.Events[s.Used].Call != nil
	})
}

func isOneWord(v any, text string) bool { return !value.IsNumber(v) && !strings.Contains(text, " ") }

// withoutField returns the handoff less one field. Unlike the removal of an id, it leaves copies in place.
func withoutField(f field) any {
	rest := f.whole
	for _, at := range slices.Backward(f.places) {
		rest = value.Set(rest, at, value.Drop)
	}
	return rest
}

// A control is how a receiver behaves on the whole handoff.
type control struct {
	reply any
	// comparesReply is set for a receiver that writes nothing, since its reply is all of its work.
	comparesReply bool
	// noise holds the paths, in the writes and the reply, that differ even on the whole handoff.
	noise     map[string]bool
	behaviour string
}

// newControl sums up a run on the whole handoff, given more such runs that were compared with it.
func newControl(whole author.Trial, repeats []author.Trial, receiver string) *control {
	b := &control{reply: lastReply(whole), comparesReply: len(writesBy(whole, receiver)) == 0}
	b.noise = map[string]bool{}
	for _, repeat := range repeats {
		for _, path := range b.changedPaths(repeat) {
			b.noise[path] = true
		}
	}
	b.behaviour = behaviourOf(whole, nil)
	return b
}

// matches reports whether the receiver behaved in a trial as it does on the whole handoff.
func (b *control) matches(t author.Trial) bool {
	changed := slices.DeleteFunc(b.changedPaths(t), func(path string) bool { return b.noise[path] })
	return behaviourOf(t, changed) == b.behaviour
}

// changedPaths returns the places where a trial's writes, and its reply if that counts, differ from the control.
func (b *control) changedPaths(t author.Trial) (paths []string) {
	var differences []value.Difference
	for _, f := range t.Findings {
		if f.Rule == "golden" {
			differences = append(differences, f.Diff...)
		}
	}
	if b.comparesReply {
		differences = append(differences, value.Diff(b.reply, lastReply(t))...)
	}
	for _, d := range differences {
		paths = append(paths, d.Path)
	}
	return paths
}

// behaviourOf returns a text that is equal for two trials that broke the same rules, called the same
// write operations, changed the same paths and replied with the same status.
func behaviourOf(t author.Trial, changed []string) string {
	parts := slices.Clone(changed)
	for _, f := range t.Findings {
		if f.Rule != "golden" {
			parts = append(parts, f.Rule)
		}
	}
	for _, w := range t.Snapshot.Writes {
		parts = append(parts, w.Op)
	}
	slices.Sort(parts)
	return fmt.Sprint(parts, statusOf(t))
}

// statusOf returns the status field of a trial's last reply, or nil.
func statusOf(t author.Trial) any { return value.Loc{"status"}.In(lastReply(t)) }
