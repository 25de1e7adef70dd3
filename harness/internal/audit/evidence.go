package audit

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/result"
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
	// IDs holds, by field, the ids that crossed and those that should have.
	IDs map[string][]string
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
	e := &Evidence{Reading: reading}
	for _, pass := range reading.Passes {
		e.Passes = append(e.Passes, &Pass{Pass: pass})
	}
	e.setTerms(p)
	return e, nil
}

// PassOf returns the pass that a finding is about, or else the one that gave the blamed agent its work.
func (e *Evidence) PassOf(f result.Finding) *Pass {
	at := len(e.Trace.Events)
	if len(f.Events) > 0 {
		at = f.Events[len(f.Events)-1]
	}
	// A sender's last words may be its answer too, and then a fault in them is not the handoff's.
	isAboutAnswer := slices.Contains(Rules, f.Rule) && f.Rule != "not-delivered"
	found := e.Passes[0]
	for _, pass := range e.Passes {
		switch {
		case pass.Given < 0:
		case pass.Sent == at && !isAboutAnswer:
			return pass
		case pass.To == f.Agent && pass.Given <= at:
			found = pass
		}
	}
	return found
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
