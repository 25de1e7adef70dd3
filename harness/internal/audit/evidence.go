package audit

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
)

// Evidence is a session as the rules take it.
type Evidence struct {
	*transcript.Reading
	Contracts rules.Contracts
	Passes    []*Pass

	table *idTable
}

// A Pass is one handing of work to an agent, with what it is held to.
type Pass struct {
	*transcript.Pass
	// Missed names the fields whose id some agent had, and that the receiver asked for or made up.
	Missed []string
	// Contracts names the contracts of the project that cover it.
	Contracts []string
}

// Collect returns a session's trace, and the terms to which it is held. p may be nil. The error is
// [transcript.ErrGap].
func Collect(s *transcript.Session, p *project.Project, tools transcript.Tools) (*Evidence, error) {
	p = cmp.Or(p, &project.Project{})
	for _, app := range p.Apps {
		tools = tools.With(app)
	}
	reading, err := transcript.Read(s, tools)
	if err != nil {
		return nil, err
	}
	reading.Trace.APIsUnseen = true
	e := &Evidence{Reading: reading}
	for _, pass := range reading.Passes {
		e.Passes = append(e.Passes, &Pass{Pass: pass})
	}
	e.setTerms(p)
	return e, nil
}

// PassOf returns the pass that a handoff of the trace stands for. For nil it returns the first.
func (e *Evidence) PassOf(h *trace.Handoff) *Pass {
	// A contract about a message has a handoff of its own, with the same work as the pass.
	i := slices.IndexFunc(e.Passes, func(pass *Pass) bool {
		return h != nil && slices.Equal(pass.Handoff.Receiver, h.Receiver) && pass.To == h.To
	})
	return e.Passes[max(i, 0)]
}

// IDsOf returns every id that the session has under a field, or under another name of the same kind.
func (e *Evidence) IDsOf(field string) []string {
	if found := e.table.byKind[naming.Kind(field)]; found != nil {
		return found.values
	}
	return nil
}

// IsID reports whether a text is the value of some id field.
func (e *Evidence) IsID(text string) bool {
	return slices.ContainsFunc(e.table.fields, func(field *idField) bool { return field.has[text] })
}
