package project

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Contract is what must hold when one agent hands work to another.
type Contract struct {
	Name string    `yaml:"-"`
	Pos  value.Pos `yaml:"-"`

	From        value.Name   `yaml:"from,required" doc:"The sender."`
	To          value.Name   `yaml:"to,required" doc:"The receiver."`
	Preset      value.Name   `yaml:"preset" doc:"A known shape, which brings its schemas and paths: task, packet, support or message."`
	Schema      *Schema      `yaml:"schema" doc:"The handoff's schema: FILE or FILE#/pointer, in OpenAPI or JSON Schema."`
	ReplySchema *Schema      `yaml:"reply_schema" doc:"The schema of the receiver's reply."`
	IDs         []ID         `yaml:"ids" doc:"Required ids. Each one is checked, then taken away."`
	Prose       []value.Path `yaml:"prose" doc:"Free text: a path in the handoff or the reply, api.operationId.field or tool.field."`
	Volatile    []value.Path `yaml:"volatile" doc:"Values that are minted anew on each run, named as under prose."`
	Unordered   []value.Path `yaml:"unordered" doc:"Lists whose order does not count."`
	Records     []value.Path `yaml:"records" doc:"Places that may hold whole records, such as a tool cache."`
	Optional    []value.Name `yaml:"optional" doc:"Write operations that goldens leave out."`
	Asks        *Asks        `yaml:"asks" doc:"How the receiver asks a question, if not by status or in plain text."`
	Actions     *Actions     `yaml:"actions" doc:"The list of actions that an agent says it took."`
	Limits      []Limit      `yaml:"limits" doc:"Limits that the handoff sets on the receiver's writes."`
	Approvals   []Approval   `yaml:"approvals" doc:"Operations that need an approval in the handoff."`
	Probes      []value.Name `yaml:"probes" doc:"Cases to run beyond the default ones."`
	Version     value.Path   `yaml:"version" doc:"For the unknown-version probe: where the handoff holds its version. Default: schema_version."`
	Resume      []value.Path `yaml:"resume" doc:"For the answer probe, if the receiver keeps state: the only fields that go with the answer. Default: all."`
	Waive       []Waiver     `yaml:"waive" doc:"Rules that are excused in all of this contract's scenarios."`

	Guards `yaml:",inline"`
}

// Schema names a schema in a file. [Load] fills in Check.
type Schema struct {
	Ref value.Name `yaml:"ref,required,short" doc:"FILE or FILE#/pointer."`
	// Check returns one sentence, which starts with the path at fault, for each way in which v
	// breaks the schema.
	Check func(v any) []string `yaml:"-"`

	builtIn bool // Ref names a schema of a preset, not a file of the project
}

// ID is an id that the handoff must hold.
type ID struct {
	Path        value.Path `yaml:"path,required,short" doc:"Where the handoff holds it."`
	Aliases     []string   `yaml:"aliases" doc:"Other names by which a question may ask for it."`
	Recoverable bool       `yaml:"recoverable" doc:"The receiver may look it up from the other ids."`
}

// Asks recognises a question. Any one of Path, Text, Op and Tool is set.
type Asks struct {
	Pos    value.Pos      `yaml:"-"`
	Path   value.Path     `yaml:"path" doc:"A field of the reply."`
	Equals any            `yaml:"equals" doc:"The value that it has in a question. Default: any that is not empty or false."`
	Text   *regexp.Regexp `yaml:"text" doc:"A regular expression that a question matches."`
	Op     value.Name     `yaml:"op" doc:"An operation whose body is the question."`
	Tool   string         `yaml:"tool" doc:"A tool whose arguments are the question."`
}

// Actions ties an agent's list of actions to its writes.
type Actions struct {
	Pos   value.Pos             `yaml:"-"`
	Path  value.Path            `yaml:"path" doc:"Where the list stands. Default: the preset's."`
	Names map[string]value.Name `yaml:"names" doc:"Each action's operation, as api.operationId. A name also covers that word in a reply."`
}

// Limit caps the sum of one field over the receiver's writes.
type Limit struct {
	Max   value.Path `yaml:"max,required" doc:"Where the handoff holds the limit."`
	Op    value.Name `yaml:"op,required" doc:"The operation, as api.operationId."`
	Field value.Path `yaml:"field,required" doc:"The field of its request that is added up."`
}

// Approval guards an operation.
type Approval struct {
	Granted value.Path `yaml:"granted" doc:"Where the handoff says that it is approved. Default: the preset's."`
	Op      value.Name `yaml:"op,required,short" doc:"The guarded operation, as api.operationId."`
}

// Field returns the name by which a question asks for the id: the last part of its path. For
// customer.id that is customer_id, since "id" alone names nothing.
func (id ID) Field() string {
	last := id.Path.Last()
	keys := strings.FieldsFunc(id.Path.String(), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	if (strings.EqualFold(last, "id") || strings.EqualFold(last, "ids")) && len(keys) > 1 {
		return keys[len(keys)-2] + "_" + last
	}
	return last
}

// ValuesIn returns the ids that a handoff holds at the id's path. Of a record there, only its id fields count.
func (id ID) ValuesIn(handoff any) (ids []string) {
	value.Scalars(id.Path.Items(handoff), func(at value.Loc, text string) {
		if at.Field() == "" || naming.IsIDField(at.Field()) {
			ids = append(ids, text)
		}
	})
	return ids
}

// Merge returns one contract with all that these say about the nature of values: which are ids, prose,
// volatile or unordered, which writes are optional, and how a question is asked. Checks are not merged.
func Merge(contracts ...*Contract) *Contract {
	if len(contracts) == 1 {
		return contracts[0]
	}
	merged := &Contract{}
	for i, c := range contracts {
		if slices.Contains(contracts[:i], c) {
			continue
		}
		merged.IDs = append(merged.IDs, c.IDs...)
		merged.Prose = append(merged.Prose, c.Prose...)
		merged.Volatile = append(merged.Volatile, c.Volatile...)
		merged.Unordered = append(merged.Unordered, c.Unordered...)
		merged.Optional = append(merged.Optional, c.Optional...)
		merged.Asks = cmp.Or(merged.Asks, c.Asks)
	}
	return merged
}

// Operations returns every operation that the contract names, for checking against the descriptions.
func (c *Contract) Operations() []value.Name {
	ops := append(c.operations(), c.Optional...)
	if c.Asks != nil && c.Asks.Op.Text != "" {
		ops = append(ops, c.Asks.Op)
	}
	if c.Actions != nil {
		for _, action := range Names(c.Actions.Names) {
			ops = append(ops, c.Actions.Names[action])
		}
	}
	for _, limit := range c.Limits {
		ops = append(ops, limit.Op)
	}
	for _, approval := range c.Approvals {
		ops = append(ops, approval.Op)
	}
	return ops
}

// IsQuestion reports whether a call to op, an operation or a tool, is the contract's way to ask a question.
func (c *Contract) IsQuestion(op string) bool {
	return c.Asks != nil && op != "" && (op == c.Asks.Op.Text || op == c.Asks.Tool)
}

// IsOptional reports whether goldens leave out the writes to op.
func (c *Contract) IsOptional(op string) bool {
	return slices.ContainsFunc(c.Optional, func(name value.Name) bool { return name.Text == op })
}

// HasProbe reports whether the contract lists a probe.
func (c *Contract) HasProbe(probe string) bool {
	return slices.ContainsFunc(c.Probes, func(name value.Name) bool { return name.Text == probe })
}

// VolatileValues returns what v holds at the contract's volatile paths.
func (c *Contract) VolatileValues(v any) (found []string) {
	for _, path := range c.Volatile {
		found = append(found, value.Literals(path.Items(v))...)
	}
	return found
}
