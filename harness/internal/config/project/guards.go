package project

import (
	"regexp"
	"time"

	"example.com/baton/internal/value"
)

// Guards are the keys of a [Contract] that each switch on one further rule. With none of them set,
// none of those rules runs.
type Guards struct {
	Facts         []Fact         `yaml:"facts" doc:"What must cross besides ids, and must never be asked for again."`
	Prerequisites []value.Name   `yaml:"prerequisites" doc:"Operations that the sender must complete before it hands over."`
	Decisions     []Decision     `yaml:"decisions" doc:"Decisions in the handoff that bind the receiver's writes."`
	OpenQuestions []OpenQuestion `yaml:"open_questions" doc:"Questions that hold an operation back while they are open."`
	Sourced       []Sourced      `yaml:"sourced" doc:"Values other than ids that an agent must copy, never make up."`
	References    []Place        `yaml:"references" doc:"Ids and artifact references that must resolve to something."`
	Returns       *Returns       `yaml:"returns" doc:"Where the handoff says what a successful reply must be like."`
	Provenance    value.Path     `yaml:"provenance" doc:"Where the handoff credits each fact to an agent."`
	IDsOnly       bool           `yaml:"ids_only" doc:"The receiver must get neither the user's own words nor contact details."`
	Budgets       Budgets        `yaml:"budgets" doc:"Caps on size, calls and time."`
}

// FromInput is the [Fact.From] that stands for the sender's input.
const FromInput = "input"

// Fact is something other than an id that the receiver needs.
type Fact struct {
	Pos      value.Pos      `yaml:"-"`
	Path     value.Path     `yaml:"path,short" doc:"Where the handoff holds it. Default: anywhere."`
	From     value.Name     `yaml:"from" doc:"Where the sender learns it: input, an operation as api.operationId, or an app's local tool. Without it, the path must only be filled."`
	Field    value.Path     `yaml:"field" doc:"Its place in that input or response."`
	Text     *regexp.Regexp `yaml:"text" doc:"For a fact in free text: a regular expression that the source matches, and so the handoff must."`
	Aliases  []string       `yaml:"aliases" doc:"Other names by which a question may ask for it."`
	Optional bool           `yaml:"optional" doc:"It need not be there or cross; the receiver must still not ask for it once the sender knew it."`
}

// Decision ties one decision of the handoff to an operation.
type Decision struct {
	Path  value.Path `yaml:"path,required" doc:"Where the handoff holds what was decided."`
	Op    value.Name `yaml:"op,required" doc:"The operation, as api.operationId. A decision of false forbids it."`
	Field value.Path `yaml:"field" doc:"A field of its request that must equal the decision."`
}

// OpenQuestion holds an operation back while the handoff lists a question.
type OpenQuestion struct {
	Op        value.Name     `yaml:"op,required,short" doc:"The operation that must wait, as api.operationId."`
	Path      value.Path     `yaml:"path" doc:"Where the handoff lists its open questions. Default: the preset's."`
	About     *regexp.Regexp `yaml:"about" doc:"A regular expression for the questions that count. Default: all."`
	SettledBy value.Name     `yaml:"settled_by" doc:"An operation whose response answers the question."`
}

// Place is a path in the handoff or in the receiver's reply. One of the two is set.
type Place struct {
	Pos     value.Pos  `yaml:"-"`
	Handoff value.Path `yaml:"handoff,short" doc:"A path in the handoff."`
	Reply   value.Path `yaml:"reply" doc:"A path in the receiver's reply."`
}

// Sourced names a value that must have a source. One of Handoff, Reply and Op is set.
type Sourced struct {
	Pos     value.Pos  `yaml:"-"`
	Handoff value.Path `yaml:"handoff,short" doc:"A path in the handoff."`
	Reply   value.Path `yaml:"reply" doc:"A path in the receiver's reply."`
	Op      value.Name `yaml:"op" doc:"An operation that either agent calls, as api.operationId."`
	Field   value.Path `yaml:"field" doc:"With op: the field of its request."`
	Like    string     `yaml:"like" doc:"The name of the field that it is copied from. Default: any field; for true, one of its own name."`
	Done    value.Name `yaml:"done" doc:"For a claim that something was done: the operation that must have succeeded."`
}

// Returns says where a handoff sets terms for the reply.
type Returns struct {
	Fields value.Path `yaml:"fields" doc:"Where the handoff lists the fields that a successful reply must fill."`
	Limits value.Path `yaml:"limits" doc:"Where it may set a word limit on the reply's summary, or require sources."`
}

// Budgets caps what a handoff may cost. A nil or zero field sets no cap.
type Budgets struct {
	Pos          value.Pos     `yaml:"-"`
	HandoffBytes *int          `yaml:"handoff_bytes" doc:"The size of the handoff as compact JSON."`
	Words        Fields        `yaml:"words" doc:"The length of texts in the handoff, by path, such as summary: 60."`
	Turns        *Turns        `yaml:"turns" doc:"The receiver's model calls, or its API calls when Baton sees no model."`
	Calls        *int          `yaml:"calls" doc:"Each agent's API and tool calls in one delivery."`
	Refetches    *int          `yaml:"refetches" doc:"The receiver's reads of what the handoff already carries under records."`
	InputTokens  *int          `yaml:"input_tokens" doc:"The tokens of the receiver's first model request."`
	ModelCalls   *int          `yaml:"model_calls" doc:"Each agent's model calls in one delivery."`
	FirstOutput  time.Duration `yaml:"first_output" doc:"How long the receiver may take to give its first output."`
	Hops         *int          `yaml:"hops" doc:"The handoffs of one workflow, up to and including this one."`
}

// Turns is a cap that either the contract or each handoff sets.
type Turns struct {
	Max  *int       `yaml:"max,short" doc:"The cap."`
	Path value.Path `yaml:"path" doc:"Where each handoff sets the cap instead."`
}

// Waiver excuses one rule. Its findings are still reported, with the reason, but fail nothing.
type Waiver struct {
	Rule   value.Name `yaml:"rule,required" doc:"The rule's name."`
	Reason value.Name `yaml:"reason,required" doc:"Why it is excused. Reports show this."`
}
