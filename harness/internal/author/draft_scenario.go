package author

import (
	"os"
	"path"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// A scenarioDraft is a scenario that has not been written yet. Its empty fields are left out of the file.
type scenarioDraft struct {
	name        string
	description string
	contract    string
	// solo, in place of a contract, names a program to run alone. Such a draft is never written.
	solo string
	data []any // each a file's path or a set of records
	// One of input, conversation and handoff is set.
	input        any
	conversation []any
	handoff      any
	expect       map[string]any
	model        []scriptDraft
}

// setTurns gives the draft its input, or a conversation if there are several turns. With readsLines, one
// line of text is a conversation too, since a chat loop would take the end of a plain input for a failure.
func (d *scenarioDraft) setTurns(turns []any, readsLines bool) {
	if len(turns) == 0 {
		return
	}
	text, isText := turns[0].(string)
	if len(turns) > 1 || readsLines && isText && !strings.Contains(text, "\n") {
		d.conversation = turns
	} else {
		d.input = turns[0]
	}
}

// file returns the scenario's path in the project.
func (d *scenarioDraft) file() string { return path.Join(scenario.Folder, path.Base(d.name)+".yaml") }

func (d *scenarioDraft) id() string { return scenario.IDOf(d.file()) }

// text returns the scenario as YAML. hide, which may be nil, takes the secrets out of it.
func (d *scenarioDraft) text(hide *secrets.Redactor) string {
	text := entry("description", d.description) + entry("contract", d.contract)
	if len(d.data) == 1 {
		text += entry("data", d.data[0])
	} else if len(d.data) > 1 {
		text += entry("data", d.data)
	}
	switch {
	case d.handoff != nil:
		text += entry("handoff", hide.Value(d.handoff))
	case d.conversation != nil:
		text += blockEntry("conversation", hide.Value(d.conversation))
	default:
		text += entry("input", hide.Value(d.input))
	}
	if len(d.expect) > 0 {
		text += blockEntry("expect", hide.Value(d.expect))
	}
	if d.model == nil {
		return text
	}
	var scripts strings.Builder
	for _, script := range d.model {
		scripts.WriteString(indented(script.text(), indentStep))
	}
	return text + "model:\n" + scripts.String()
}

// plan loads the draft through the same reader as a file, and plans its cases.
func (d *scenarioDraft) plan(suite *engine.Suite) (*scenario.Scenario, error) {
	node, err := value.Parse(d.file(), []byte(d.text(nil)))
	if err != nil {
		return nil, err
	}
	sc := &scenario.Scenario{ID: d.id(), Pos: node.Pos}
	if err := value.Decode(node, sc); err != nil {
		return nil, err
	}
	if d.solo != "" {
		return sc, suite.PlanSolo(sc, suite.Project.Agents[d.solo])
	}
	return sc, suite.Plan(sc)
}

// secretsOf returns what must not be written into a project's files.
func secretsOf(p *project.Project) (redact.Secrets, error) {
	environment, err := redact.ReadEnvironment(p)
	secrets := redact.Secrets{Project: p, Environment: environment}
	for _, api := range p.APIs {
		secrets.Tokens = append(secrets.Tokens, environment.Get(api.TokenEnv))
	}
	return secrets, err
}

// writeScenarios creates the drafts' files, with no secret in them. If any of the files exists, it writes none.
func writeScenarios(p *project.Project, drafts ...*scenarioDraft) (notes Notes, err error) {
	secrets, err := secretsOf(p)
	if err != nil {
		return nil, err
	}
	header := ""
	if _, err := os.Stat(p.Abs(schemaFile("scenario"))); err == nil {
		header = schemaLine("..", "scenario")
	}
	files := map[string][]byte{}
	for _, d := range drafts {
		files[d.file()] = []byte(header + d.text(secrets.Redactor(d.input, d.conversation, d.handoff)))
		notes.add("wrote", "%s", d.file())
	}
	if _, err := create(p.Dir, files); err != nil {
		return nil, err
	}
	return notes, nil
}
