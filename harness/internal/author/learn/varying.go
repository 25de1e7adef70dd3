package learn

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// sampleRuns is how often the agents run on one input, in order to show what varies.
const sampleRuns = 3

// The keys of a contract that excuse a field from exact comparison.
const (
	proseKey     = "prose"
	volatileKey  = "volatile"
	unorderedKey = "unordered"
)

// An exemption is one path under prose, volatile or unordered.
type exemption struct {
	key  string
	path value.Path
	// isMintedID is set for an id in the handoff. It is declared even if goldens would overlook it,
	// because the declaration also tells the rules that the sender may make it up.
	isMintedID bool
}

// pathsUnder returns the paths of the exemptions that belong under one key.
func pathsUnder(key string, exemptions []exemption) (paths []string) {
	for _, e := range exemptions {
		if e.key == key {
			paths = append(paths, e.path.String())
		}
	}
	return paths
}

// findVarying compares runs on one input, and returns what their contract must declare for a golden to
// hold. given is the scenario's own data. It also returns the differences that remain: those are changes
// of behaviour, such as another amount or another record, and nothing excuses them.
func findVarying(trials []author.Trial, given string) (exemptions []exemption, unstable []string) {
	samples := samplesOf(trials)
	for _, path := range project.Names(samples) {
		if e, found := samples[path].exemption(path, given); found {
			exemptions = append(exemptions, e)
		}
	}
	// Prose excuses the most, so it is the first to be dropped where another exemption does its work.
	remaining := len(differences(trials, exemptions))
	for _, key := range []string{proseKey, volatileKey, unorderedKey} {
		for i, e := range slices.Backward(exemptions) {
			if e.key != key || e.isMintedID {
				continue
			}
			others := slices.Delete(slices.Clone(exemptions), i, i+1)
			if len(differences(trials, others)) <= remaining {
				exemptions = others
			}
		}
	}
	return exemptions, slices.Compact(slices.Sorted(slices.Values(differences(trials, exemptions))))
}

// differences returns the places where the later trials differ from the first, were that their golden.
func differences(trials []author.Trial, exemptions []exemption) (places []string) {
	for _, t := range trials[1:] {
		comparer := t.Comparer
		comparer.Contract = project.Merge(comparer.Contract, contractWith(exemptions))
		diff := comparer.Compare(trials[0].Snapshot, t.Snapshot)
		for _, d := range slices.Concat(diff.Handoff, diff.InWrites()) {
			places = append(places, d.Path)
		}
		for _, d := range diff.Reply {
			places = append(places, "the reply's "+strings.TrimPrefix(d.Path, "fields."))
		}
	}
	return places
}

func contractWith(exemptions []exemption) *project.Contract {
	return &project.Contract{
		Prose:     value.MustPaths(pathsUnder(proseKey, exemptions)...),
		Volatile:  value.MustPaths(pathsUnder(volatileKey, exemptions)...),
		Unordered: value.MustPaths(pathsUnder(unorderedKey, exemptions)...),
	}
}

// A sample is what one field held in each of several runs.
type sample struct {
	name string
	runs [][]any
	// isHandoffID says that the field is an id in the handoff, which the contract does not excuse yet.
	isHandoffID bool
	// isResult says that a local tool returned it. Such a value may be random, and yet come twice, as a die's does.
	isResult bool
}

// samplesOf returns the fields of the trials' handoffs, replies and writes, by the path with which a
// contract names them.
func samplesOf(trials []author.Trial) map[string]*sample {
	samples := map[string]*sample{}
	for run, t := range trials {
		add := func(path string, f field) *sample {
			if samples[path] == nil {
				samples[path] = &sample{name: f.name(), runs: make([][]any, len(trials))}
			}
			samples[path].runs[run] = append(samples[path].runs[run], f.values...)
			return samples[path]
		}
		declared := slices.Concat(t.Comparer.Contract.Prose, t.Comparer.Contract.Volatile)
		for _, f := range fieldsOf(t.Snapshot.Handoff) {
			isID := f.isNamedLikeID() || naming.IsUUID(value.Text(f.values[0]))
			add(f.path, f).isHandoffID = isID && !f.isCoveredBy(declared...)
		}
		if reply := t.Snapshot.Reply; reply != nil && reply.Fields != nil {
			for _, f := range fieldsOf(reply.Fields) {
				add(f.path, f)
			}
		}
		for _, w := range t.Snapshot.Writes {
			for _, f := range fieldsOfWrite(w) {
				add(pathInWrite(w.Op, f.path), f).isResult = w.Result != nil && f.places[0].Within(value.Loc{"result"})
			}
		}
	}
	return samples
}

func fieldsOfWrite(w snapshot.Write) (fields []field) {
	parts := []any{w.Path, w.Query, w.Header, w.Body}
	if w.Result != nil {
		parts = append(parts, map[string]any{"result": w.Result})
	}
	for _, part := range parts {
		if !value.Blank(part) {
			fields = append(fields, fieldsOf(part)...)
		}
	}
	return fields
}

// pathInWrite returns the path by which a contract names a field of an operation's request.
func pathInWrite(op, path string) string {
	if strings.HasPrefix(path, "$") || strings.HasPrefix(path, "[") {
		return op + strings.TrimPrefix(path, "$")
	}
	return op + "." + path
}

// exemption returns what would excuse the way in which the field varies, if it varies and anything may.
func (s *sample) exemption(path, given string) (e exemption, found bool) {
	runs := slices.DeleteFunc(slices.Clone(s.runs), func(values []any) bool { return values == nil })
	switch {
	case allEqual(runs, value.Text):
		return e, false
	case allEqual(runs, sortedItems):
		e.key = unorderedKey
		if at := strings.LastIndex(path, "[*]"); at > 0 && value.TypeOf(runs[0][0]) != "array" {
			path = path[:at]
		}
	case naming.IsStatusField(s.name) || naming.QuantityOf(s.name).IsMoney():
		return e, false
	case !naming.IsIDField(s.name) && isWording(runs):
		e.key = proseKey
	case len(runs) == len(s.runs) && isNewOnEachRun(runs, given, s.isResult):
		e.key = volatileKey
		e.isMintedID = s.isHandoffID
	default:
		return e, false
	}
	parsed, err := value.ParsePath(path)
	e.path = parsed
	return e, err == nil
}

// allEqual reports whether the values of all runs give the same text.
func allEqual(runs [][]any, textOf func(any) string) bool {
	return !slices.ContainsFunc(runs, func(values []any) bool { return textOf(values) != textOf(runs[0]) })
}

// sortedItems returns the texts and numbers in a value as one text that does not depend on their order.
func sortedItems(v any) string {
	return strings.Join(slices.Sorted(slices.Values(value.Literals(v))), "\x00")
}

func isWording(runs [][]any) bool {
	return slices.ContainsFunc(runs, func(values []any) bool {
		return slices.ContainsFunc(value.Texts(values), snapshot.IsProse)
	})
}

// isNewOnEachRun reports whether the agents made up the values that differ, and, unless mayRepeat, no two runs had the
// same. A value from the scenario's data is a choice between records, which must not be excused.
func isNewOnEachRun(runs [][]any, given string, mayRepeat bool) bool {
	seen := map[string]bool{}
	runsWith := map[string]int{}
	for _, values := range runs {
		if seen[sortedItems(values)] && !mayRepeat {
			return false
		}
		seen[sortedItems(values)] = true
		for _, item := range slices.Compact(slices.Sorted(slices.Values(value.Literals(values)))) {
			runsWith[item]++
		}
	}
	for item, n := range runsWith {
		if n < len(runs) && value.HasToken(given, item) {
			return false
		}
	}
	return true
}
