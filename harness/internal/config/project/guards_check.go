package project

import (
	"errors"
	"slices"

	"example.com/baton/internal/value"
)

// checkGuards reports keys that contradict each other, or that leave a rule nothing to check.
func (c *Contract) checkGuards() error {
	errs := []error{c.checkPlaces(), c.Budgets.check(c)}
	for _, fact := range c.Facts {
		errs = append(errs, fact.check())
	}
	for _, sourced := range c.Sourced {
		errs = append(errs, sourced.check())
	}
	for _, place := range c.References {
		if place.Handoff.IsZero() == place.Reply.IsZero() {
			errs = append(errs, place.Pos.Errorf("a reference needs either handoff or reply"))
		}
	}
	if c.Returns != nil && c.Returns.Fields.IsZero() && c.Returns.Limits.IsZero() {
		errs = append(errs, c.Pos.Errorf("returns needs fields, limits or both"))
	}
	return errors.Join(errs...)
}

// checkPlaces reports the paths that neither the contract nor its preset gave.
func (c *Contract) checkPlaces() error {
	var errs []error
	need := func(path value.Path, at value.Pos, key string) {
		if path.IsZero() {
			errs = append(errs, at.Errorf("the key %q is missing", key).
				WithFix("give its path in the handoff, or use a preset that has one"))
		}
	}
	// Names alone tie an agent's wording to its writes, and need no list.
	if c.Actions != nil && len(c.Actions.Names) == 0 {
		need(c.Actions.Path, c.Actions.Pos, "path")
	}
	for _, approval := range c.Approvals {
		need(approval.Granted, approval.Op.Pos, "granted")
	}
	for _, question := range c.OpenQuestions {
		need(question.Path, question.Op.Pos, "path")
	}
	return errors.Join(errs...)
}

func (f Fact) check() error {
	described := !f.Field.IsZero() || f.Text != nil
	switch {
	case f.From.Text == "" && described:
		return f.Pos.Errorf("this fact does not say where the sender learns it").
			WithFix(`add "from: input", or name an operation`)
	case f.From.Text == "" && f.Path.IsZero():
		return f.Pos.Errorf("a fact needs a path, or from with a field or a text")
	case f.From.Text != "" && !described:
		return f.Pos.Errorf("this fact does not say what to take from %s", f.From).WithFix("add a field or a text")
	case f.Text != nil && f.Text.MatchString(""):
		return f.Pos.Errorf("the text %q matches anything, so this fact cannot be lost", f.Text)
	}
	return nil
}

func (s Sourced) check() error {
	places := 0
	for _, set := range []bool{!s.Handoff.IsZero(), !s.Reply.IsZero(), s.Op.Text != ""} {
		if set {
			places++
		}
	}
	switch {
	case places != 1:
		return s.Pos.Errorf("a sourced value needs exactly one of handoff, reply and op")
	case s.Field.IsZero() != (s.Op.Text == ""):
		return s.Pos.Errorf("op and field go together")
	case s.Like != "" && s.Done.Text != "":
		return s.Pos.Errorf("a value is either copied (like) or a claim (done), not both")
	}
	return nil
}

func (b Budgets) check(c *Contract) error {
	var errs []error
	if b.Refetches != nil && len(c.Records) == 0 {
		errs = append(errs, b.Pos.Errorf("refetches has no cache to compare reads with").
			WithFix("list the cache's path under records"))
	}
	if b.Turns != nil && (b.Turns.Max == nil) == b.Turns.Path.IsZero() {
		errs = append(errs, b.Pos.Errorf("turns needs either a number or a path"))
	}
	for _, field := range b.Words {
		errs = append(errs, value.Decode(&value.Node{Pos: field.Path.Pos, Value: field.Want}, new(int)))
	}
	return errors.Join(errs...)
}

// operations returns the operations that the guards name.
func (g Guards) operations() []value.Name {
	ops := slices.Concat(g.Prerequisites, FactSources(g.Facts))
	for _, decision := range g.Decisions {
		ops = append(ops, decision.Op)
	}
	for _, question := range g.OpenQuestions {
		ops = append(ops, question.Op, question.SettledBy)
	}
	for _, sourced := range g.Sourced {
		ops = append(ops, sourced.Op, sourced.Done)
	}
	return slices.DeleteFunc(ops, func(op value.Name) bool { return op.Text == "" })
}

// FactSources returns the operations and the tools from which facts are to come.
func FactSources(facts []Fact) (ops []value.Name) {
	for _, fact := range facts {
		if fact.From.Text != "" && fact.From.Text != FromInput {
			ops = append(ops, fact.From)
		}
	}
	return ops
}
