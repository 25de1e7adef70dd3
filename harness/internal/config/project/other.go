package project

import (
	"os"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// Other is another team's project, on whose contracts this project's receivers are tested. It is only
// data: nothing that it names is run, and no path or link is followed out of its folder.
type Other struct {
	// Name is the last part of its path or URL.
	Name string
	// Root is its folder, opened by its absolute path.
	Root *os.Root

	// unmatched names its contracts whose receivers are not this project's.
	unmatched []string
}

// Verifying returns the project that `baton verify` runs: the other project's contracts and APIs, with
// this project's agents as their receivers.
func (p *Project) Verifying(other *Other) (*Project, error) {
	joined := &Project{
		Dir: p.Dir, Pos: p.Pos, Other: other, Version: p.Version, Gateway: p.Gateway,
		Agents: map[string]*Agent{}, Contracts: map[string]*Contract{},
	}
	node, err := joined.Read(FileName)
	if err != nil {
		return nil, value.Usage("in %s: %v", other.Name, err)
	}
	theirs, err := decode(node)
	if err != nil {
		return nil, err
	}
	for _, name := range theirs.agentNames() {
		joined.Agents[name] = &Agent{Pos: theirs.Pos} // It has no command, so it cannot be run.
	}
	var receivers []string
	for _, name := range Names(theirs.Contracts) {
		c := theirs.Contracts[name]
		receivers = append(receivers, c.To.Text)
		if own := p.Agents[c.To.Text]; own != nil && own.Reachable() {
			joined.Agents[own.Name] = own
			joined.Contracts[name] = c
		} else {
			other.unmatched = append(other.unmatched, name)
		}
	}
	if len(joined.Contracts) == 0 {
		slices.Sort(receivers)
		wanted := strings.Join(slices.Compact(receivers), ", ")
		return nil, p.Pos.Errorf("no agent that this project can run is a receiver in %s", other.Name).
			WithFix("agents are matched by name, and its receivers are: %s", wanted)
	}
	if joined.APIs, err = p.joinAPIs(theirs.APIs); err != nil {
		return nil, err
	}
	return joined, joined.check()
}

// agentNames lists the agents of a project that has only been decoded, with its apps and their agents.
func (p *Project) agentNames() []string {
	names := Names(p.Agents)
	for name, app := range p.Apps {
		names = append(names, name)
		for member := range app.Members {
			names = append(names, name+"."+member)
		}
	}
	return names
}

// joinAPIs returns the other project's APIs, and this project's where the other has none of that name.
// How an agent reaches an API is always this project's to say.
func (p *Project) joinAPIs(theirs map[string]*API) (map[string]*API, error) {
	joined := map[string]*API{}
	for name, own := range p.APIs {
		joined[name] = new(*own)
		joined[name].Spec.Text = p.Abs(own.Spec.Text)
	}
	for name, api := range theirs {
		own := p.APIs[name]
		var hosts []string
		if own == nil {
			own = &API{}
		} else if description, err := p.Description(own); err == nil {
			hosts = description.Hosts()
		} else {
			return nil, err
		}
		joined[name] = &API{
			Pos: api.Pos, Spec: api.Spec, IDs: api.IDs, Reads: api.Reads, Collections: api.Collections,
			Private: slices.Concat(api.Private, own.Private),
			URLEnv:  own.URLEnv, TokenEnv: own.TokenEnv, MCPEnv: own.MCPEnv,
			Hosts: own.Hosts, Port: own.Port, Token: own.Token,
			isOthers: true, ownHosts: hosts,
		}
	}
	return joined, nil
}

// IsUnmatched reports whether a contract is the other project's, and has a receiver that is not this project's.
func (p *Project) IsUnmatched(contract string) bool {
	return p.Other != nil && slices.Contains(p.Other.unmatched, contract)
}
