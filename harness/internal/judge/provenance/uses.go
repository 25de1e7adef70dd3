package provenance

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Use is one id that an agent sent or returned, and where the agent had it from.
type Use struct {
	result.Source
	Agent string
	// Kind is the kind of record that the id names, by its field, its collection or the words before it.
	Kind string
	// InText says that the id stood within a text, and not in a field or a parameter of its own.
	InText bool
}

// The origins of an id that no event showed.
const (
	Known       = "knows"       // the agent's entry lists it under knows
	Description = "description" // it is a constant of an API's description
	Minted      = "minted"      // it is new by nature, as an idempotency key is
	Unverified  = "unverified"  // it may stand in a picture or a file that Baton cannot read
)

// Invented reports whether the id has no source at all.
func (u Use) Invented() bool { return u.From < 0 && u.Origin == "" }

// Uses returns every use of an id, in the order of the events.
func (a *Analysis) Uses() []Use {
	if a.uses != nil {
		return a.uses
	}
	a.uses = a.collectUses()
	slices.SortStableFunc(a.uses, func(x, y Use) int { return x.Used - y.Used })

	volatile := map[string]bool{}
	for _, h := range a.trace.Handoffs {
		for _, minted := range a.context.Contract.VolatileValues(h.Content) {
			volatile[minted] = true
		}
	}
	// Only the first use counts. Afterwards the agent may have seen its own invention echoed.
	first := map[useKey]result.Source{}
	for i := range a.uses {
		u := &a.uses[i]
		source, again := first[a.keyOf(*u)]
		if !again {
			source = a.locate(*u, volatile)
			first[a.keyOf(*u)] = source
		}
		u.From, u.Origin = source.From, source.Origin
	}
	return a.uses
}

type useKey struct {
	memory *memory
	id     string
}

func (a *Analysis) keyOf(u Use) useKey { return useKey{a.Memories.of(u.Agent, u.Used), u.ID} }

// FirstUses returns each agent's first use of each id, with the events of its later uses.
func (a *Analysis) FirstUses() (first []Use) {
	places := map[useKey]int{}
	lastUsed := map[useKey]int{}
	for _, u := range a.Uses() {
		key := a.keyOf(u)
		if at, seen := places[key]; !seen {
			places[key] = len(first)
			first = append(first, u)
		} else if lastUsed[key] != u.Used {
			first[at].Again = append(first[at].Again, u.Used)
		}
		lastUsed[key] = u.Used
	}
	return first
}

// locate finds the source of an id's first use.
func (a *Analysis) locate(u Use, volatile map[string]bool) result.Source {
	found := result.Source{ID: u.ID, Used: u.Used, From: a.Memories.Source(u.Agent, u.ID, a.chosenAt(u))}
	if found.From < 0 {
		found.From = a.heldByProgram(u)
	}
	if found.From < 0 {
		found.From = a.withoutAskedPrefix(u, a.chosenAt(u))
	}
	switch {
	case found.From >= 0:
	case slices.Contains(a.knows(u.Agent), u.ID):
		found.Origin = Known
	case volatile[u.ID] || u.Origin == Minted:
		found.Origin = Minted
	case a.context.IsConstant != nil && a.context.IsConstant(u.ID):
		found.Origin = Description
	case a.mayBeReadOffMedia(u):
		found.Origin = Unverified
	case strings.Contains(u.ID, ","):
		// One parameter may list several ids, and then each needs a source.
		for part := range strings.SplitSeq(u.ID, ",") {
			u.ID = strings.TrimSpace(part)
			one := a.locate(u, volatile)
			found.From, found.Origin = one.From, one.Origin
			if one.From < 0 && one.Origin == "" {
				break
			}
		}
	}
	return found
}

// chosenAt returns the first event that an agent had not seen when it chose an id. A model chooses all the calls of
// one turn at once, and with them the ids that their tools pass on to an API.
func (a *Analysis) chosenAt(u Use) int {
	if a.trace.Events[u.Used].Call == nil {
		return u.Used
	}
	first, _ := slices.BinarySearchFunc(a.trace.Calls, u.Used, func(c trace.CallAt, at int) int { return c.At - at })
	for _, c := range a.trace.Calls[first:] {
		isAround := c.Agent == u.Agent && c.At-c.Together <= u.Used
		if isAround && c.API == "" && (c.At == u.Used || value.Contains(c.Body, u.ID)) {
			return c.At - c.Together
		}
	}
	return u.Used
}

// withoutAskedPrefix returns the event that showed an id less its prefix, if one of the agent's tools describes that
// prefix, as in "such as ORD-0000". Otherwise it returns -1.
func (a *Analysis) withoutAskedPrefix(u Use, before int) int {
	rest := strings.TrimPrefix(u.ID, "#")
	rest = rest[len(naming.Prefix(rest)):]
	prefix := strings.TrimSuffix(u.ID, rest)
	asksForIt := func(text string) bool {
		_, after, found := strings.Cut(text, prefix)
		return found && (len(prefix) > 1 || after != "" && !isLetter(after[0]))
	}
	for _, tool := range a.trace.ToolsAt(u.Agent, u.Used) {
		if prefix != "" && slices.ContainsFunc(descriptionsOf(tool), asksForIt) {
			return a.Memories.Source(u.Agent, rest, before)
		}
	}
	return -1
}

// descriptionsOf returns what a model is told about a tool and its parameters.
func descriptionsOf(tool trace.Action) []string {
	return value.Texts([]any{tool.Description, value.Named(tool.Parameters, "description", "pattern")})
}

// mayBeReadOffMedia reports whether an agent had been shown a picture or a file, and the id is of a kind that no
// contract lists and no mock holds.
func (a *Analysis) mayBeReadOffMedia(u Use) bool {
	isListed := func(id project.ID) bool { return naming.Kind(id.Field()) == u.Kind }
	isHeld := len(a.context.Project.APIs) > 0 && a.context.Records.kinds[u.Kind]
	hasKnownShape := u.Kind == "" && a.IDs.matters(Mention{ID: u.ID, InText: true})
	if isHeld || hasKnownShape || slices.ContainsFunc(a.context.Contract.IDs, isListed) {
		return false
	}
	return a.Memories.sawMedia(u.Agent, u.Used)
}

// heldByProgram serves agents that share a program. Where a tool's own code, and not the model, put an
// id into an API call, it returns the event that showed that id to any of the agents. Otherwise it returns -1.
func (a *Analysis) heldByProgram(u Use) int {
	if c := a.trace.Events[u.Used].Call; !a.trace.ToolsShareState || c == nil || c.API == "" {
		return -1
	}
	chosenByModel := slices.ContainsFunc(a.trace.Calls, func(c trace.CallAt) bool {
		return c.API == "" && c.Agent == u.Agent && value.Contains(c.Body, u.ID)
	})
	if chosenByModel {
		return -1
	}
	return a.Memories.Source(Anyone, u.ID, u.Used)
}
