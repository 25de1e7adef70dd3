package project

import "example.com/baton/internal/value"

// Expect is what a scenario says must hold, given the whole handoff.
type Expect struct {
	Pos value.Pos `yaml:"-"`

	Handoff Fields `yaml:"handoff" doc:"Values that the handoff must hold, by path."`
	Reply   Fields `yaml:"reply" doc:"Values that the receiver's reply must hold, by path."`
	// Calls is nil when the key is absent, and empty for "calls: []".
	Calls []ExpectedCall `yaml:"calls" doc:"Calls that the receiver must make. An empty list means none at all."`
	Asks  value.Name     `yaml:"asks" doc:"What the receiver must ask about, where the right reply is a question."`
}

// Fields is a mapping from paths to the values wanted there.
type Fields []Field

// Field is one entry of [Fields].
type Field struct {
	Path value.Path
	Want any
}

// ExpectedCall is a call that the receiver must make.
type ExpectedCall struct {
	Op    value.Name `yaml:"op,required,short" doc:"The operation, as api.operationId."`
	Times *int       `yaml:"times" doc:"How often; writes count when they took effect. Default: at least once."`
	// Params covers the path and query parameters together.
	Params map[string]any `yaml:"params" doc:"Some of its path and query parameters."`
	Body   any            `yaml:"body" doc:"A subset of its body."`
}
