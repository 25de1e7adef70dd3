package audit

import (
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// AgentOf returns the names of the project's agents that may have made a model call. One fits by its name, so that
// support.refunds is "Refunds Agent", or in the way that its app recognises it.
func AgentOf(p *project.Project, call *transcript.Exchange) (names []string) {
	for _, name := range project.Names(p.Agents) {
		short, isRecognised := name, false
		if app := p.Agents[name].App; app != nil {
			short = strings.TrimPrefix(name, app.Name+".")
			member := app.Members[short]
			isRecognised = member != nil && transcript.Recognizes(member, call.Request)
		}
		if isRecognised || naming.IsSameAgent(short, call.Agent) {
			names = append(names, name)
		}
	}
	return names
}

// contractsOf returns the project's contracts that cover a pass.
func contractsOf(p *project.Project, pass *Pass) (contracts []*project.Contract) {
	if len(p.Contracts) == 0 || pass.First == nil || pass.First.Sender == nil {
		return nil
	}
	senders, receivers := AgentOf(p, pass.First.Sender.Exchange), AgentOf(p, pass.First.Exchange)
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
	for _, c := range contractsOf(p, pass) {
		pass.Contracts = append(pass.Contracts, c.Name)
		if p.Watched(c) == nil {
			// This contract is about a message, and not about all that the receiver's model was given.
			h := *pass.Handoff
			h.Content, h.Written, h.Needed, h.Held = messageOf(pass), nil, nil, nil
			h.IsTranscript, h.Unchecked = false, false
			d.Trace.Handoffs = append(d.Trace.Handoffs, &h)
			d.Contracts.Handoffs[&h] = rules.Terms{Contracts: []*project.Contract{c}}
			continue
		}
		for _, id := range c.IDs {
			if field := d.table.byKind[naming.Kind(id.Field())]; field != nil {
				d.requireListed(pass, id, field)
			}
		}
		terms := d.Contracts.Handoffs[pass.Handoff]
		terms.Contracts = append(terms.Contracts, c)
		d.Contracts.Handoffs[pass.Handoff] = terms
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
	text := transcript.LastUserText(pass.First.Request.Messages)
	if start, end := strings.Index(text, "{"), strings.LastIndex(text, "}"); 0 <= start && start < end {
		if message, err := value.ParseJSON([]byte(text[start : end+1])); err == nil {
			return message
		}
	}
	delegation := pass.Handoff.Delegation
	for _, tool := range project.Names(delegation) {
		if arguments := delegation[tool]; !value.Blank(arguments) {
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

// withKnows returns the project with its agents listed under their names in the session too, so that the rules find
// what each one knows.
func withKnows(p *project.Project, passes []*Pass) *project.Project {
	if len(p.Agents) == 0 {
		return p
	}
	renamed := *p
	renamed.Agents = maps.Clone(p.Agents)
	for _, pass := range passes {
		if pass.First == nil {
			continue
		}
		if names := AgentOf(p, pass.First.Exchange); names != nil {
			renamed.Agents[pass.To] = p.Agents[names[0]]
		} else if apps := project.Names(p.Apps); len(apps) == 1 {
			renamed.Agents[pass.To] = &p.Apps[apps[0]].Agent
		}
	}
	return &renamed
}
