package project

import (
	"errors"

	"example.com/baton/internal/value"
)

// Expect is what a scenario says must hold, given the whole handoff.
type Expect struct {
	Pos value.Pos `yaml:"-"`

	Handoff Fields `yaml:"handoff" doc:"Values that the handoff must hold, by path."`
	Reply   Fields `yaml:"reply" doc:"Values that the receiver's reply must hold, by path."`
	// Calls is nil when the key is absent, and empty for "calls: []".
	Calls []ExpectedCall `yaml:"calls" doc:"Calls that the receiver must make. An empty list means none at all."`
	Asks  value.Name     `yaml:"asks" doc:"What the receiver must ask for, where the right reply is a question."`
	Facts []Fact         `yaml:"facts" doc:"What must cross in this scenario, besides the contract's facts."`

	Route  []value.Name `yaml:"route" doc:"The agents that work, in order; in a workflow, the agent of each hop. The sender alone means that it does not hand off."`
	Output any          `yaml:"output" doc:"What the user must get: the program's standard output, or the bodies of its responses."`
	Task   Fields       `yaml:"task" doc:"For a workflow: values that the task must hold at its end, by path, and its status if that is not done."`
}

// Check reports what decoding alone cannot see: a bad operator, or a fact that checks nothing.
func (e *Expect) Check() error {
	errs := []error{checkOperators(e.Output, e.Pos)}
	for _, fields := range []Fields{e.Handoff, e.Reply, e.Task} {
		for _, field := range fields {
			errs = append(errs, checkOperators(field.Want, field.Path.Pos))
		}
	}
	for _, call := range e.Calls {
		errs = append(errs, checkOperators(call.Body, call.Op.Pos), checkOperators(call.Response, call.Op.Pos))
		for _, name := range Names(call.Params) {
			errs = append(errs, checkOperators(call.Params[name], call.Op.Pos))
		}
	}
	for _, fact := range e.Facts {
		errs = append(errs, fact.check())
	}
	return errors.Join(errs...)
}

// Operations returns every operation that e names, for checking against the descriptions.
func (e *Expect) Operations() []value.Name {
	ops := FactSources(e.Facts)
	for _, call := range e.Calls {
		ops = append(append(ops, call.Op), call.After...)
	}
	return ops
}

// Fields is a mapping from paths to the values wanted there.
type Fields []Field

// Field is one entry of [Fields].
type Field struct {
	Path value.Path
	Want any
}

// DecodeNode reads a mapping whose keys are paths.
func (f *Fields) DecodeNode(n *value.Node) error {
	if value.TypeOf(n.Value) != "object" {
		return n.Pos.Errorf("wanted a mapping from paths to values, found %s", value.Short(n.Value)).
			WithFix(`for a whole text, use the path "$"`)
	}
	var errs []error
	*f = make(Fields, len(n.Keys))
	for i, key := range n.Keys {
		(*f)[i].Want = n.Items[i].Value
		errs = append(errs, (*f)[i].Path.DecodeNode(&value.Node{Pos: key.Pos, Value: key.Text}))
	}
	return errors.Join(errs...)
}

// ExpectedCall is a call that the receiver must make.
type ExpectedCall struct {
	Op    value.Name `yaml:"op,required,short" doc:"The operation, as api.operationId, or a watched app's local tool."`
	Times *int       `yaml:"times" doc:"How often; writes count when they took effect. Default: at least once."`
	// Params covers the path and query parameters together.
	Params   map[string]any `yaml:"params" doc:"Some of its path and query parameters."`
	Body     any            `yaml:"body" doc:"A subset of its body."`
	Response any            `yaml:"response" doc:"A subset of its response, or of a local tool's result."`
	After    []value.Name   `yaml:"after" doc:"Operations that must have succeeded before each such call."`
}
