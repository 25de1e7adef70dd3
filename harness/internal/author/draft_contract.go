package author

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
)

// A contractDraft is a new contract, or what has been learnt beyond a contract that exists.
type contractDraft struct {
	name, from, to string
	exists         bool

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

// draftContract starts from the project's contract between two agents. If there is none, it starts a new
// one with this name.
func draftContract(p *project.Project, name, from, to string) (*contractDraft, error) {
	for _, known := range project.Names(p.Contracts) {
		if c := p.Contracts[known]; c.From.Text == from && c.To.Text == to {
			return &contractDraft{name: known, from: from, to: to, exists: true}, nil
		}
	}
	if taken := p.Contracts[name]; taken != nil {
		return nil, taken.Pos.Errorf("the name %s is taken by a contract between other agents", name).
			WithFix("rename that contract")
	}
	return &contractDraft{name: name, from: from, to: to}, nil
}

// addition returns the lines that the project's file needs for the draft.
func (d *contractDraft) addition() addition {
	var lines strings.Builder
	var ids []any
	for _, id := range d.ids {
		ids = append(ids, id.value())
	}
	if ids != nil {
		lines.WriteString(entry("ids", ids))
	}
	for _, key := range []string{proseKey, volatileKey, unorderedKey} {
		if paths := pathsUnder(key, d.exemptions); paths != nil {
			lines.WriteString(entry(key, slices.Compact(paths)))
		}
	}
	if len(d.probes) > 0 {
		lines.WriteString(entry("probes", d.probes))
	}
	if d.exists {
		return addition{under: []string{"contracts", d.name}, lines: lines.String(), onlySuggested: true}
	}
	contract := entry("from", d.from) + entry("to", d.to) + lines.String()
	return addition{
		under: []string{"contracts"}, lines: flow(d.name) + ":\n" + indented(contract, indentStep),
		about: "the contract " + d.name,
	}
}

// describeExemptions says why each exemption is there.
func (d *contractDraft) describeExemptions() (notes Notes) {
	notes.addList(volatileKey, pathsUnder(volatileKey, d.exemptions), "new on each run, and so not required")
	notes.addList(proseKey, pathsUnder(proseKey, d.exemptions), "worded differently from run to run")
	notes.addList(unorderedKey, pathsUnder(unorderedKey, d.exemptions), "in another order from run to run")
	return notes
}
