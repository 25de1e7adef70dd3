package session

import (
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// AgentOf returns the names of the project's agents that may have made a model call. One fits by its name, so that
// support.refunds is "Refunds Agent", or as an app's agent by its piece of prompt.
func AgentOf(p *project.Project, call *ModelCall) (names []string) {
	prompt := strings.Join(strings.Fields((&chat.Request{Messages: call.Input}).Prompt()), " ")
	for _, name := range project.Names(p.Agents) {
		short, piece := name, ""
		if app := p.Agents[name].App; app != nil {
			short = strings.TrimPrefix(name, app.Name+".")
			if member := app.Members[short]; member != nil {
				piece = strings.Join(strings.Fields(member.Prompt), " ")
			}
		}
		if naming.IsSameAgent(short, call.Agent) || piece != "" && strings.Contains(prompt, piece) {
			names = append(names, name)
		}
	}
	return names
}

// ContractsOf returns the project's contracts that cover a pass.
func ContractsOf(p *project.Project, pass *Pass) (contracts []*project.Contract) {
	if len(p.Contracts) == 0 || pass.first == nil || pass.first.sender == nil {
		return nil
	}
	senders, receivers := AgentOf(p, pass.first.sender.ModelCall), AgentOf(p, pass.first.ModelCall)
	for _, name := range project.Names(p.Contracts) {
		c := p.Contracts[name]
		if slices.Contains(senders, c.From.Text) && slices.Contains(receivers, c.To.Text) {
			contracts = append(contracts, c)
		}
	}
	return contracts
}

// addContracts holds a pass to the project's contracts that cover it.
func (d *deriver) addContracts(pass *Pass, p *project.Project) {
	for _, c := range ContractsOf(p, pass) {
		pass.Contracts = append(pass.Contracts, c.Name)
		if p.Watched(c) == nil {
			// This contract is about a message, and not about all that the receiver's model was given.
			h := *pass.handoff
			h.Content, h.Transcript = messageOf(pass), nil
			d.Trace.Handoffs = append(d.Trace.Handoffs, &h)
			d.Contracts.Handoffs[&h] = rules.Terms{Contracts: []*project.Contract{c}}
			continue
		}
		for _, id := range c.IDs {
			if field := d.table.byKind[naming.Kind(id.Field())]; field != nil {
				d.requireListed(pass, id, field)
			}
		}
		terms := d.Contracts.Handoffs[pass.handoff]
		terms.Contracts = slices.Insert(terms.Contracts, 0, c)
		d.Contracts.Handoffs[pass.handoff] = terms
	}
}

// requireListed requires an id that a contract lists, whether or not the receiver missed it.
func (d *deriver) requireListed(pass *Pass, id project.ID, field *idField) {
	if crossed := d.crossed(pass, field); crossed != nil {
		d.require(pass, id.Path, crossed, nil)
	} else if lost := d.lost(pass, field); lost != nil {
		d.require(pass, id.Path, nil, lost)
	}
}

// messageOf returns the message that a pass's receiver was sent: the JSON object in its last turn of the user's, or
// else the arguments with which the sender handed over, or else the text of that turn.
func messageOf(pass *Pass) any {
	var text string
	for _, m := range pass.first.Input {
		if m.Role == chat.User {
			text = m.Text
		}
	}
	if start, end := strings.Index(text, "{"), strings.LastIndex(text, "}"); 0 <= start && start < end {
		if message, err := value.ParseJSON([]byte(text[start : end+1])); err == nil {
			return message
		}
	}
	for _, c := range pass.first.sender.calls {
		if arguments := c.Content(); c.handsOver && !value.Blank(arguments) {
			return arguments
		}
	}
	return text
}

// listedFields returns the fields that the project's contracts name as ids.
func listedFields(p *project.Project) (fields []string) {
	for _, c := range p.Contracts {
		for _, id := range c.IDs {
			fields = append(fields, id.Path.Last())
		}
	}
	return fields
}

// withProjectsTools adds what the project's apps say of their tools. p may be nil.
func withProjectsTools(tools Tools, p *project.Project) Tools {
	if p == nil {
		return tools
	}
	for _, app := range p.Apps {
		tools = Tools{slices.Concat(tools.Reads, app.Reads), slices.Concat(tools.Writes, app.Writes)}
	}
	return tools
}

// withKnows returns the project with its agents listed under their names in the session too, so that the rules find
// what each one knows.
func withKnows(p *project.Project, passes []*Pass) *project.Project {
	if len(p.Agents) == 0 {
		return p
	}
	renamed := *p
	renamed.Agents = maps.Clone(p.Agents)
	for _, pass := range passes {
		if pass.first == nil {
			continue
		}
		if names := AgentOf(p, pass.first.ModelCall); names != nil {
			renamed.Agents[pass.To] = p.Agents[names[0]]
		}
	}
	return &renamed
}
