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

// tool is an operation whose parameters and body fields are all arguments of one object.
type tool struct {
	op        *openapi.Operation
	described *mcp.Tool
	places    map[string]string // by argument: "path", "query", "header", "key", or "body" for the whole body
	flat      bool              // the other arguments are the body's fields
}

// keyArgument carries a tool call's idempotency key.
const keyArgument = "idempotency_key"

func (a *API) listTools() (tools []tool) {
	taken := map[string]bool{}
	for _, op := range a.description.Operations() {
		name := toolName(op.ID)
		for i := 2; taken[name]; i++ {
			name = toolName(op.ID) + strconv.Itoa(i)
		}
		taken[name] = true
		tools = append(tools, a.newTool(op, name))
	}
	return tools
}

// toolName keeps to the characters and the length that model providers accept.
func toolName(operationID string) string {
	name := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-') {
			return r
		}
		return '_'
	}, operationID)
	return name[:min(len(name), 60)]
}

func (a *API) newTool(op *openapi.Operation, name string) tool {
	spec, t := op.Spec(), tool{op: op, places: map[string]string{}}
	properties, required := map[string]any{}, []any{}
	add := func(name string, schema map[string]any, needed bool) {
		if properties[name] = schema; needed {
			required = append(required, name)
		}
	}
	for _, ref := range spec.Parameters {
		if p := ref.Value; p.In != "cookie" && p.Name != keyHeaderOf(op) && t.places[p.Name] == "" {
			schema := a.shapes.Of(p.Schema).JSONSchema()
			if p.Description != "" {
				schema["description"] = p.Description
			}
			t.places[p.Name] = p.In
			add(p.Name, schema, p.Required)
		}
	}
	body := a.bodyOf(op)
	t.flat = len(body.Names()) > 0 && !slices.ContainsFunc(body.Names(), func(name string) bool { return t.places[name] != "" && !body.Field(name).ReadOnly })
	if t.flat {
		for _, name := range body.Names() {
			if field := body.Field(name); !field.ReadOnly {
				add(name, field.JSONSchema(), slices.Contains(body.Required, name))
			}
		}
	} else if body != nil && (body.Type != "object" || !body.Closed() || len(body.Names()) > 0) {
		t.places["body"] = "body"
		add("body", body.JSONSchema(), spec.RequestBody.Value.Required)
	}
	if a.writes(op) && properties[keyArgument] == nil {
		t.places[keyArgument] = "key"
		add(keyArgument, map[string]any{"type": "string", "description": "A call that repeats a key takes effect only once."},
			spec.Parameters.GetByInAndName("header", keyHeaderOf(op)) != nil && spec.Parameters.GetByInAndName("header", keyHeaderOf(op)).Required)
	}
	t.described = &mcp.Tool{
		Name: name, Description: cmp.Or(spec.Summary, spec.Description, op.Method+" "+op.Path),
		InputSchema: json.RawMessage(value.JSON(map[string]any{"type": "object", "properties": properties, "required": required})),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: !a.writes(op)},
	}
	return t
}

// request sorts a tool's arguments into their places, and checks them as it would an HTTP request.
func (t tool) request(raw []byte) (in openapi.Request, key string) {
	parsed, _ := value.ParseJSON(raw)
	arguments, isObject := parsed.(map[string]any)
	in = openapi.Request{Path: map[string]any{}, Query: map[string]any{}, Header: map[string]any{}}
	fields := map[string]any{}
	for name, v := range arguments {
		switch place := t.places[name]; {
		case v == nil && place != "": // Models often write null for an argument that they leave out.
		case place == "path":
			in.Path[name] = v
		case place == "header":
			in.Header[name] = v
		case place == "key":
			key = value.Text(v)
			in.Header[keyHeaderOf(t.op)] = key
		case place == "body":
			in.Body = v
		case place == "" && t.flat:
			fields[name] = v
		default:
			in.Query[name] = v
		}
	}
	if t.flat && (len(fields) > 0 || t.op.Spec().RequestBody.Value.Required) {
		in.Body = fields
	}
	if in = t.op.Check(in); !isObject && parsed != nil {
		in.Problems = []string{"the arguments must be an object"}
	}
	return in, key
}
