package learn

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/author/discover"
	"example.com/baton/harness/internal/author/yaml"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/naming"
)

// A contractDraft is a new contract, or what has been learnt beyond a contract that exists.
type contractDraft struct {
	name, from, to string
	// known is the contract as the project has it, or nil if the draft is a new one.
	known *project.Contract

	ids        []idDraft
	exemptions []exemption
	probes     []string
}

// An idDraft is one entry of a contract's ids.
type idDraft struct {
	path, alias string
	recoverable bool
}

// value returns the entry as it is written: its path alone, if that is all.
func (id idDraft) value() any {
	keys := map[string]any{"path": id.path}
	if id.alias != "" {
		keys["aliases"] = []any{id.alias}
	}
	if id.recoverable {
		keys["recoverable"] = true
	}
	if len(keys) == 1 {
		return id.path
	}
	return keys
}

func (d *contractDraft) markRecoverable(path string) {
	for i := range d.ids {
		if d.ids[i].path == path {
			d.ids[i].recoverable = true
		}
	}
}

// draftContract starts from the project's first contract between two agents, leaving out those that would not fail
// on the loss of the needed ids. If there is none, it starts a new one.
func (l *learner) draftContract(from, to string, needed ...string) *contractDraft {
	name := l.shortName(from) + "-to-" + l.shortName(to)
	if l.app != nil && len(l.project.Apps) > 1 {
		name = l.app.Name + "-" + name
	}
	isTaken := func(name string) bool { return l.project.Contracts[name] != nil }
	d := &contractDraft{name: discover.UnusedName(name, "-", isTaken), from: from, to: to}
	for _, name := range project.Names(l.project.Contracts) {
		c := l.project.Contracts[name]
		isUnlisted := func(field string) bool {
			isSame := func(id project.ID) bool { return naming.Kind(id.Field()) == naming.Kind(field) }
			return !slices.ContainsFunc(c.IDs, isSame)
		}
		if c.From.Text == from && c.To.Text == to && !slices.ContainsFunc(needed, isUnlisted) {
			d.name, d.known = name, c
			break
		}
	}
	l.contracts = append(l.contracts, d)
	return d
}

// expectIDs gives a scenario the values of a handoff's ids, and the contract those ids that it does not list yet.
func (d *contractDraft) expectIDs(sc *scenarioDraft, ids []discover.ID) {
	values := map[string]any{}
	for _, id := range ids {
		values[id.Name] = id.Value()
		isSame := func(listed project.ID) bool { return listed.Path.String() == id.Name }
		if d.known == nil || !slices.ContainsFunc(d.known.IDs, isSame) {
			d.ids = append(d.ids, idDraft{path: id.Name, alias: id.Alias})
		}
	}
	if len(values) > 0 {
		sc.expect["handoff"] = values
	}
}

// addition returns the lines that the project's file needs for the draft.
func (d *contractDraft) addition() addition {
	var lines strings.Builder
	var ids []any
	for _, id := range d.ids {
		ids = append(ids, id.value())
	}
	if ids != nil {
		lines.WriteString(yaml.Entry("ids", ids))
	}
	for _, key := range []string{proseKey, volatileKey, unorderedKey} {
		if paths := pathsUnder(key, d.exemptions); paths != nil {
			lines.WriteString(yaml.Entry(key, slices.Compact(paths)))
		}
	}
	if len(d.probes) > 0 {
		lines.WriteString(yaml.Entry("probes", d.probes))
	}
	a := addition{under: []string{"contracts", d.name}, lines: lines.String(), about: "the contract " + d.name}
	if d.known != nil {
		a.onlySuggested = true
		return a
	}
	contract := yaml.Entry("from", d.from) + yaml.Entry("to", d.to) + a.lines
	a.under, a.lines = []string{"contracts"}, yaml.Under(d.name, contract)
	return a
}

// describeExemptions says why each exemption is there.
func (d *contractDraft) describeExemptions() (notes author.Notes) {
	notes.AddList(volatileKey, pathsUnder(volatileKey, d.exemptions), "new on each run, and so not required")
	notes.AddList(proseKey, pathsUnder(proseKey, d.exemptions), "worded differently from run to run")
	notes.AddList(unorderedKey, pathsUnder(unorderedKey, d.exemptions), "in another order from run to run")
	return notes
}
