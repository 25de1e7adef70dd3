package author

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
)

// A contractDraft is a new contract, or what has been learnt beyond a contract that exists.
type contractDraft struct {
	name, from, to string
	exists         bool

	ids        []any // each a path, or a mapping with a path and more keys
	exemptions []exemption
	probes     []string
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
	if len(d.ids) > 0 {
		lines.WriteString(entry("ids", d.ids))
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
