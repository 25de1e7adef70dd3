package project

import (
	"cmp"
	"errors"
	"slices"

	"example.com/baton/internal/value"
)

const defaultMaxHops = 25

// Workflow returns the workflow that a file refers to, or an error that offers the nearest name.
func (p *Project) Workflow(name value.Name) (*Workflow, error) {
	if w := p.Workflows[name.Text]; w != nil {
		return w, nil
	}
	return nil, name.Unknown("workflow", Names(p.Workflows))
}

// Players returns the roles that agents play, in this workflow and those inside it.
func (w *Workflow) Players() []*Role {
	var roles []*Role
	for _, name := range Names(w.Roles) {
		if role := w.Roles[name]; role.Inner != nil {
			roles = append(roles, role.Inner.Players()...)
		} else {
			roles = append(roles, role)
		}
	}
	return roles
}

func (p *Project) checkWorkflows() error {
	var errs []error
	for _, name := range Names(p.Workflows) {
		w := p.Workflows[name]
		w.Name = name
		w.MaxHops = cmp.Or(w.MaxHops, defaultMaxHops)
		errs = append(errs, p.checkWorkflow(w))
	}
	// These checks look into inner workflows, so every role must have found its player.
	for _, name := range Names(p.Workflows) {
		w := p.Workflows[name]
		if w.hasRole(func(r *Role) bool { return r.Inner == w }) {
			errs = append(errs, w.Pos.Errorf("the workflow %q is a role inside itself, so it could never end", name))
		}
		for _, role := range Names(w.Roles) {
			errs = append(errs, w.Roles[role].checkRetry())
		}
	}
	return errors.Join(errs...)
}

func (r *Role) checkRetry() error {
	switch {
	case r.Retry.Attempts < 0 || r.Retry.Backoff < 0 || r.Retry.Attempts == 0 && r.Retry.Backoff > 0:
		return r.Pos.Errorf("the retry of %s needs 1 attempt or more, and no negative backoff", r.Name).
			WithFix("write retry: {attempts: 3, backoff: 2s}")
	case r.Retry.Attempts > 1 && r.ActsOnce():
		return r.Pos.Errorf("%s must act only once, and a hop that failed may have acted", r.Name).
			WithFix(`remove "retry"; or make the agent idempotent on its handoff_id, and remove "once"`)
	}
	return nil
}

func (p *Project) checkWorkflow(w *Workflow) error {
	errs := []error{p.compile(w.Schema)}
	if w.MaxHops < 0 {
		errs = append(errs, w.Pos.Errorf("max_hops must be at least 1"))
	}
	for _, name := range Names(w.Roles) {
		role := w.Roles[name]
		role.Name = name
		errs = append(errs, p.findPlayer(role), role.checkGrants())
		if len(role.Next) == 0 {
			role.Next = []Transition{{To: value.Name{Text: End, Pos: role.Pos}}}
		}
		for i := range role.Next {
			errs = append(errs, p.checkTransition(w, role, &role.Next[i]))
		}
	}
	if w.Roles[w.Start.Text] == nil {
		errs = append(errs, w.Start.Unknown("role", Names(w.Roles)))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return w.checkReach()
}

// findPlayer finds who plays a role. An agent goes before a workflow of the same name.
func (p *Project) findPlayer(role *Role) error {
	if slices.Contains([]string{End, Caller, Operator}, role.Name) {
		return role.Pos.Errorf("%q has a meaning of its own in a workflow", role.Name).WithFix("rename the role")
	}
	if p.Agents[role.Name] != nil {
		return nil
	}
	role.Inner = p.Workflows[role.Name]
	if role.Inner == nil {
		known := append(Names(p.Agents), Names(p.Workflows)...)
		return value.Name{Text: role.Name, Pos: role.Pos}.Unknown("agent or workflow", known)
	}
	return nil
}

func (p *Project) checkTransition(w *Workflow, from *Role, t *Transition) error {
	if to := t.To.Text; to != End && to != Caller && w.Roles[to] == nil {
		return t.To.Unknown("role", append(Names(w.Roles), End, Caller))
	}
	if t.Under.Text == "" {
		return nil
	}
	t.Contract = p.Contracts[t.Under.Text]
	if t.Contract == nil {
		return t.Under.Unknown("contract", Names(p.Contracts))
	}
	if c := t.Contract; c.From.Text != from.Name || c.To.Text != t.To.Text {
		return t.Under.Pos.Errorf("the contract %q is from %s to %s, not from %s to %s",
			t.Under, c.From, c.To, from.Name, t.To)
	}
	return nil
}

func (r *Role) checkGrants() error {
	var errs []error
	for _, field := range slices.Concat(r.Reads, r.Writes) {
		errs = append(errs, CheckField(field))
		if SectionOf(field.Text) == "working" {
			errs = append(errs, field.Pos.Errorf("working memory is granted as a tier").
				WithFix("write memory: {working: write}"))
		}
	}
	for _, field := range r.Writes {
		if SectionOf(field.Text) == "approvals" {
			errs = append(errs, field.Pos.Errorf("only the operator grants approvals"))
		}
	}
	checkTier := func(grant value.Name, known ...string) {
		if grant.Text != "" && !slices.Contains(known, grant.Text) {
			errs = append(errs, grant.Unknown("grant", known))
		}
	}
	checkTier(r.Memory.Working, "read", "write")
	checkTier(r.Memory.LongTerm, "read", "write")
	checkTier(r.Memory.Episodic, "read")
	return errors.Join(errs...)
}

// CheckField returns an error unless field names a section of a task, or one key of a section.
func CheckField(field value.Name) error {
	section := SectionOf(field.Text)
	shape := ShapeOf(section)
	switch {
	case shape == 0:
		return value.Name{Text: section, Pos: field.Pos}.Unknown("task field", Sections)
	case shape != Keyed && section != field.Text:
		return field.Pos.Errorf("%s has no fields of its own", section).WithFix("write %q", section)
	}
	return nil
}

// checkReach refuses a role that no task can get to, since nothing would ever test it.
func (w *Workflow) checkReach() error {
	for _, name := range Names(w.Roles) {
		if name != w.Start.Text && !w.Leads(w.Start.Text, name) {
			return w.Roles[name].Pos.Errorf("no route leads from %s to %s", w.Start, name).
				WithFix("list it under another role's next")
		}
	}
	return nil
}
