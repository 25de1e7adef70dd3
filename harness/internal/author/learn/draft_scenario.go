package learn

import (
	"path"
	"strings"

	"example.com/baton/harness/internal/author/yaml"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// A scenarioDraft is a scenario that has not been written yet. Its empty fields are left out of the file.
type scenarioDraft struct {
	name        string
	description string
	contract    string
	// solo, in place of a contract, is a program to run alone. Such a draft is never written.
	solo *project.Agent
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
	text := yaml.Entry("description", d.description) + yaml.Entry("contract", d.contract)
	if len(d.data) == 1 {
		text += yaml.Entry("data", d.data[0])
	} else if len(d.data) > 1 {
		text += yaml.Entry("data", d.data)
	}
	switch {
	case d.handoff != nil:
		text += yaml.Entry("handoff", hide.Value(d.handoff))
	case d.conversation != nil:
		text += yaml.BlockEntry("conversation", hide.Value(d.conversation))
	default:
		text += yaml.Entry("input", hide.Value(d.input))
	}
	if len(d.expect) > 0 {
		text += yaml.BlockEntry("expect", hide.Value(d.expect))
	}
	if d.model == nil {
		return text
	}
	var scripts strings.Builder
	for _, script := range d.model {
		scripts.WriteString(script.text())
	}
	return text + yaml.Under("model", scripts.String())
}

// plan loads the draft through the same reader as a file, and plans its cases.
func (d *scenarioDraft) plan(suite *engine.Suite) (*scenario.Scenario, error) {
	node, err := value.Parse(d.file(), []byte(d.text(nil)))
	if err != nil {
		return nil, err
	}
	sc, err := scenario.Decode(d.file(), node)
	if err != nil {
		return nil, err
	}
	if d.solo != nil {
		return sc, suite.PlanSolo(sc, d.solo)
	}
	return sc, suite.Plan(sc)
}

// A scriptDraft is one entry under a scenario's key model.
type scriptDraft struct {
	agent string
	cases string // empty for all that have no script of their own
	turns []any
}

func (s scriptDraft) text() string {
	rest := yaml.BlockEntry("turns", s.turns)
	if s.cases != "" {
		rest = yaml.Entry("cases", s.cases) + yaml.Entry("turns", s.turns)
	}
	return "- " + yaml.Entry("agent", s.agent) + yaml.Indented(rest, yaml.Indent)
}
