package spans

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
)

// defaultNames are what frameworks call a wrapper, a step of an agent's loop, or an agent that has no name.
var defaultNames = naming.SetOf(`langgraph agentworkflow agent model llm tools callmodel runnablesequence
	agentexecutor invokeagent`)

func isOwnName(name string) bool {
	return name != "" && !defaultNames[strings.Join(naming.Words(name), "")]
}

// A place is where a span stands in its trace.
type place struct {
	// agent is the nearest named owner. It is empty if there is none within the tool around the span.
	agent string
	// tool is the nearest run of a tool around the span, or nil.
	tool *Span
	// model is the nearest model call around the span, with no agent or tool between them, or nil.
	model *Span
	// inAgent says that an agent's span lies between the span and that tool.
	inAgent bool
	inCheck bool
}

// places works out the place of each span of a trace, once.
type places struct {
	trace *Trace
	known map[*Span]place
}

func (p *places) of(s *Span) place {
	// The chain of parents may be long, so it is walked without recursion. Marking each span ends a cycle.
	var chain []*Span
	for next := s; next != nil; next = p.trace.spans[next.parent] {
		if _, isKnown := p.known[next]; isKnown {
			break
		}
		p.known[next] = place{}
		chain = append(chain, next)
	}
	for _, next := range slices.Backward(chain) {
		p.known[next] = p.below(p.trace.spans[next.parent], next)
	}
	return p.known[s]
}

// below returns the place of s, given that of its parent, which may be nil.
func (p *places) below(parent, s *Span) place {
	at := p.known[parent]
	switch {
	case parent == nil:
	case parent.kind == toolSpan:
		at = place{tool: parent, inCheck: at.inCheck}
	case parent.kind == modelSpan:
		at.model = parent
	}
	at.inCheck = at.inCheck || s.kind == checkSpan
	if s.kind == agentSpan || s.isGraphNode {
		at.inAgent, at.model = true, nil
	}
	name := nameGivenBy(s, parent)
	// A span within a tool inherits the name of the tool's own agent, which says nothing of who works there.
	if isOwnName(name) && (at.tool == nil || name != p.known[at.tool].agent) {
		at.agent = name
	}
	return at
}

// nameGivenBy returns the name that a span gives to the agent that works in it, or "".
func nameGivenBy(s, parent *Span) string {
	switch {
	case s.isGraphNode && isOwnName(s.label) && !isOwnName(s.agent):
		return s.label
	case s.isGraphNode && parent != nil && parent.kind != toolSpan:
		return cmp.Or(s.agent, parent.label) // A step such as "model" belongs to the graph around it.
	case s.kind == agentSpan:
		return cmp.Or(s.agent, s.label)
	}
	return s.agent
}
