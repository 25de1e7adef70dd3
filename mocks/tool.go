package mocks

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

// A tool is an operation whose parameters and body fields are all arguments of one object.
type tool struct {
	op        *openapi.Operation
	described *mcp.Tool
	arguments map[string]argument // by the tool's name for each, and by the description's
	flat      bool                // the body's fields are arguments of their own
}

// An argument says where in a request one of a tool's arguments belongs.
type argument struct {
	place  string // "path", "query", "header", or one of the constants below
	name   string // as the description spells it
	schema map[string]any
	needed bool
}

// The places of an argument that is no parameter.
const (
	inBodyField = "field"
	inWholeBody = "body"
	inKey       = "key"
)

// keyArgument carries a tool call's idempotency key.
const keyArgument = "idempotency_key"

// maxNameLength leaves room for a number after a name, within the 64 characters that model providers accept.
const maxNameLength = 60

func toolsOf(a *API) (tools []tool) {
	var ids []string
	for _, op := range a.description.Operations() {
		ids = append(ids, op.ID)
	}
	for i, name := range safeNames(ids, toolName) {
		tools = append(tools, newTool(a, a.description.Operations()[i], name))
	}
	return tools
}

// safeNames returns distinct names that model providers accept. A name that is safe as it is stays, and one that would
// repeat another gets a number.
func safeNames(names []string, makeSafe func(string) string) []string {
	safe, taken := make([]string, len(names)), map[string]bool{}
	for i, name := range names {
		if makeSafe(name) == name && !taken[name] {
			safe[i] = name
			taken[name] = true
		}
	}
	for i, name := range names {
		for n := 1; safe[i] == ""; n++ {
			candidate := makeSafe(name)
			if n > 1 {
				candidate = candidate[:min(len(candidate), maxNameLength)] + strconv.Itoa(n)
			}
			if !taken[candidate] {
				safe[i] = candidate
				taken[candidate] = true
			}
		}
	}
	return safe
}

func isSafeInName(r rune) bool {
	return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_')
}

// toolName replaces each character that a model provider refuses in a tool's name.
func toolName(operationID string) string {
	name := strings.Map(func(r rune) rune {
		if isSafeInName(r) {
			return r
		}
		return '_'
	}, operationID)
	return name[:min(len(name), maxNameLength)]
}

// argumentName makes a name fit ^[a-zA-Z0-9_.-]{1,64}$, as Anthropic asks: filter[status] gives filter_status.
func argumentName(name string) string {
	const longest = 64
	parts := strings.FieldsFunc(name, func(r rune) bool { return !isSafeInName(r) && r != '.' })
	name = cmp.Or(strings.Join(parts, "_"), "argument")
	return name[:min(len(name), longest)]
}

func newTool(a *API, op *openapi.Operation, name string) tool {
	arguments := parameterArguments(a, op)
	ofBody, flat := bodyArguments(a, op, arguments)
	arguments = append(arguments, ofBody...)
	if a.writes(op) && !hasArgument(arguments, keyArgument) {
		header := op.Spec().Parameters.GetByInAndName("header", keyHeaderOf(op))
		schema := map[string]any{"type": "string", "description": "A call that repeats a key takes effect only once."}
		arguments = append(arguments, argument{inKey, keyArgument, schema, header != nil && header.Required})
	}
	t := tool{op: op, arguments: map[string]argument{}, flat: flat}
	properties, required := map[string]any{}, []any{}
	var described []string
	for _, arg := range arguments {
		described = append(described, arg.name)
	}
	for i, name := range safeNames(described, argumentName) {
		arg := arguments[i]
		t.arguments[arg.name] = arg // A caller that was written for the description's own name still works.
		t.arguments[name] = arg
		properties[name] = arg.schema
		if arg.needed {
			required = append(required, name)
		}
	}
	schema := map[string]any{"type": "object", "properties": properties, "required": required}
	t.described = &mcp.Tool{
		Name:        name,
		Description: cmp.Or(op.Spec().Summary, op.Spec().Description, op.Method+" "+op.Path),
		InputSchema: json.RawMessage(value.JSON(schema)),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: !a.writes(op)},
	}
	return t
}

func hasArgument(arguments []argument, name string) bool {
	return slices.ContainsFunc(arguments, func(arg argument) bool { return arg.name == name })
}

func parameterArguments(a *API, op *openapi.Operation) (arguments []argument) {
	for _, ref := range op.Spec().Parameters {
		p := ref.Value
		if p.In == "cookie" || p.Name == keyHeaderOf(op) || hasArgument(arguments, p.Name) {
			continue
		}
		schema := a.contents.shapes.Of(p.Schema).JSONSchema()
		if p.Description != "" {
			schema["description"] = p.Description
		}
		arguments = append(arguments, argument{p.In, p.Name, schema, p.Required})
	}
	return arguments
}

// bodyArguments returns an argument for each field of the body, which makes the tool flat. A body that has no
// fields, or has one with the name of a parameter, is one argument instead.
func bodyArguments(a *API, op *openapi.Operation, parameters []argument) (arguments []argument, flat bool) {
	body := a.contents.request(op)
	flat = len(body.Names()) > 0
	for _, name := range body.Names() {
		if field := body.Field(name); !field.ReadOnly {
			flat = flat && !hasArgument(parameters, name)
			needed := slices.Contains(body.Required, name)
			arguments = append(arguments, argument{inBodyField, name, field.JSONSchema(), needed})
		}
	}
	switch {
	case flat:
		return arguments, true
	case body == nil, body.Type == "object" && body.Closed() && len(body.Names()) == 0:
		return nil, false
	}
	return []argument{{inWholeBody, "body", body.JSONSchema(), op.Spec().RequestBody.Value.Required}}, false
}

// request sorts a tool's arguments into their places, and checks them as it would an HTTP request.
func (t tool) request(raw []byte) (in openapi.Request, key string) {
	parsed, _ := value.ParseJSON(raw)
	given, isObject := parsed.(map[string]any)
	in = openapi.Request{Path: map[string]any{}, Query: map[string]any{}, Header: map[string]any{}}
	fields := map[string]any{}
	for name, v := range given {
		arg, known := t.arguments[name]
		name = cmp.Or(arg.name, name)
		switch {
		case arg.place == inBodyField, !known && t.flat:
			fields[name] = v
		case known && v == nil:
			// Models often write null for an argument that they leave out.
		case arg.place == "path":
			in.Path[name] = v
		case arg.place == "header":
			in.Header[name] = v
		case arg.place == inKey:
			key = value.Text(v)
			in.Header[keyHeaderOf(t.op)] = key
		case arg.place == inWholeBody:
			in.Body = v
		default:
			in.Query[name] = v
		}
	}
	if t.flat && (len(fields) > 0 || t.op.Spec().RequestBody.Value.Required) {
		in.Body = fields
	}
	in = t.op.Check(in)
	if !isObject && parsed != nil {
		in.Problems = []string{"the arguments must be an object"}
	}
	return in, key
}
