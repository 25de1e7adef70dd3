package author

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/internal/scenario"
	"example.com/baton/internal/value"
)

// file returns the scenario's path in the project.
func (d *draft) file() string {
	return path.Join(scenario.Folder, path.Base(cmp.Or(d.lesson.Name, d.contract.Name))+".yaml")
}

func (d *draft) scenarioText(hide func(any) any) string {
	text := fmt.Sprintf("description: %s\ncontract: %s\n", flow("A draft. Say what happens here."), flow(d.contract.Name))
	if len(d.data) == 1 {
		text += entry("", "data", d.data[0])
	} else if d.data != nil {
		text += entry("", "data", d.data)
	}
	if d.lesson.Handoff != nil {
		text += entry("", "handoff", hide(d.lesson.Handoff))
	} else {
		text += entry("", "input", hide(d.lesson.Input))
	}
	if len(d.expect) > 0 {
		text += entry("", "expect", hide(d.expect))
	}
	return text
}

func (d *draft) contractText(indent string) string {
	var ids []any
	for _, f := range d.required() {
		if f.needed {
			ids = append(ids, f.path)
		} else {
			ids = append(ids, map[string]any{"path": f.path, "recoverable": true})
		}
	}
	inner := indent + indent
	lines := []string{indent + flow(d.contract.Name) + ":\n", entry(inner, "from", d.contract.From.Text), entry(inner, "to", d.contract.To.Text)}
	if ids != nil {
		lines = append(lines, entry(inner, "ids", ids))
	}
	for i, paths := range [][]string{d.prose, d.volatile, d.unordered} {
		if paths != nil {
			lines = append(lines, entry(inner, []string{"prose", "volatile", "unordered"}[i], paths))
		}
	}
	return strings.Join(lines, "")
}

// write creates the scenario, and adds a new contract to the project's file.
func (d *draft) write() error {
	p := d.suite.Project
	world := redact.Secrets{Project: p, Environment: d.suite.Environment}
	for _, api := range p.APIs {
		world.Tokens = append(world.Tokens, os.Getenv(api.TokenEnv))
	}
	text := d.scenarioText(world.Redactor(d.lesson.Input, d.lesson.Handoff).Value)
	if _, err := os.Stat(p.Abs(schemaFile("scenario"))); err == nil {
		text = schemaLine("..", "scenario") + text
	}
	if _, err := create(p.Dir, map[string][]byte{d.file(): []byte(text)}); err != nil {
		return err
	}
	d.notes.add("wrote", "%s", d.file())
	if d.isNew {
		if err := d.addContract(); err != nil {
			return err
		}
	}
	d.notes.add("next", "review the draft, then: baton test --update %s", value.ShellWord(scenario.IDOf(d.file())))
	return nil
}

// contractsKey matches the key where it opens a block or holds nothing, and the indent of its first entry.
var contractsKey = regexp.MustCompile(`(?m)^contracts:[ \t]*(?:\{[ \t]*\}|null|~)?([ \t]*(?:#[^\r\n]*)?)(?:\r?\n|\z)(?:[ \t]*(?:#.*)?\r?\n)*( *)`)

// addContract inserts the contract and leaves every other byte as it is. Where the file is not laid
// out for that, it shows the contract instead.
func (d *draft) addContract() error {
	p := d.suite.Project
	file := p.Abs(p.Pos.File)
	old, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	text, newline := string(old), "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	block := func(indent string) string { return strings.ReplaceAll("\n"+d.contractText(indent), "\n", newline) }
	if at := contractsKey.FindStringSubmatchIndex(text); at != nil {
		rest := strings.TrimPrefix(text[at[3]:], newline)
		text = text[:at[0]] + "contracts:" + text[at[2]:at[3]] + block(cmp.Or(text[at[4]:at[5]], "  ")) + rest
	} else {
		text = strings.TrimRight(text, "\r\n") + newline + "contracts:" + block("  ")
	}
	draft := file + ".draft-" + rand.Text()
	if err := createFile(draft, []byte(text), 0o600); err != nil {
		return err
	}
	defer os.Remove(draft)
	if loaded, err := project.Load(draft); err != nil || loaded.Contracts[d.contract.Name] == nil {
		contract := strings.TrimRight(d.contractText("  "), "\n")
		d.notes.add("add", "this under contracts in %s:\n%s", p.Pos.File, contract)
		return nil
	}
	if err := rewriteFile(file, old, []byte(text)); err != nil {
		return err
	}
	d.notes.add("added", "the contract %s to %s", d.contract.Name, p.Pos.File)
	return nil
}
