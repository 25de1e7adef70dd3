package mocks_test

import (
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	. "github.com/onsi/gomega"

	"example.com/baton/internal/value"
	"example.com/baton/mocks"
	"example.com/baton/openapi"
)

// describe loads a small description, which is written as one line for each operation:
//
//	METHOD PATH [#OPERATION_ID] [?NAME=SCHEMA]... [< REQUEST] > STATUS [RESPONSE]
//
// A line "Name = SCHEMA" defines a component. A schema is a type, a component's name, "a|b" for an enum, [SCHEMA]
// or {field: SCHEMA}, in which a "!" after a field's name requires it. An object with the key "type" or "oneOf" is
// plain JSON Schema.
func describe(t *testing.T, lines ...string) *mocks.API {
	t.Helper()
	paths, components := map[string]object{}, object{}
	for _, line := range lines {
		if name, schema, isComponent := strings.Cut(line, " = "); isComponent {
			components[name] = parseSchema(t, schema)
			continue
		}
		method, rest, _ := strings.Cut(line, " ")
		path, rest, _ := strings.Cut(rest, " ")
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = parseOperation(t, rest)
	}
	return load(t, string(value.JSON(object{
		"openapi": "3.0.3", "paths": paths, "components": object{"schemas": components},
	})))
}

// load reads a description from its text.
func load(t *testing.T, text string) *mocks.API {
	t.Helper()
	g := NewWithT(t)
	description, err := openapi.LoadFS(fstest.MapFS{"api.yaml": {Data: []byte(text)}}, "api.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	api, err := mocks.FromDescription(description, mocks.Config{})
	g.Expect(err).NotTo(HaveOccurred())
	return api
}

func parseOperation(t *testing.T, text string) object {
	content := func(schema string) object {
		if strings.TrimSpace(schema) == "" {
			return nil
		}
		return object{"application/json": object{"schema": parseSchema(t, schema)}}
	}
	request, response, _ := strings.Cut(text, "> ")
	status, response, _ := strings.Cut(response, " ")
	head, body, hasBody := strings.Cut(request, "< ")
	op := object{"responses": object{status: object{"content": content(response)}}}
	if hasBody {
		op["requestBody"] = object{"content": content(body)}
	}
	id, query, _ := strings.Cut(head, "?")
	op["operationId"] = strings.Trim(id, "# ")
	var parameters []any
	for param := range strings.SplitSeq(query, " ?") {
		if name, schema, ok := strings.Cut(param, "="); ok {
			parameters = append(parameters, object{"name": name, "in": "query", "schema": parseSchema(t, schema)})
		}
	}
	op["parameters"] = parameters
	return op
}

func parseSchema(t *testing.T, text string) object { return expandSchema(parseYAML(t, text)) }

func parseYAML(t *testing.T, text string) any {
	v, err := value.ParseLenient("row.yaml", []byte(text))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return v
}

func expandSchema(short any) object {
	switch short := short.(type) {
	case []any:
		return object{"type": "array", "items": expandSchema(short[0])}
	case object:
		if short["type"] != nil || short["oneOf"] != nil {
			return short
		}
		properties, required := object{}, []any{}
		for field, schema := range short {
			name, isRequired := strings.CutSuffix(field, "!")
			properties[name] = expandSchema(schema)
			if isRequired {
				required = append(required, name)
			}
		}
		return object{"type": "object", "properties": properties, "required": required}
	}
	switch name := value.Text(short); {
	case strings.Contains(name, "|"):
		return object{"type": "string", "enum": strings.Split(name, "|")}
	case unicode.IsUpper(rune(name[0])):
		return object{"$ref": "#/components/schemas/" + name}
	default:
		return object{"type": name}
	}
}

// serve starts a mock with records that are written as YAML.
func serve(t *testing.T, api *mocks.API, records string) (*client, *mocks.Server) {
	t.Helper()
	data := mocks.Data{}
	for path, list := range parseYAML(t, "{"+records+"}").(object) {
		data[path] = list.([]any)
	}
	c := &client{WithT: NewWithT(t)}
	seed, err := api.Seed(data)
	c.Expect(err).NotTo(HaveOccurred())
	mock := seed.New(mocks.Options{Journal: 100})
	listener := httptest.NewServer(mock.Handler(mocks.Caller{}))
	t.Cleanup(listener.Close)
	c.url = listener.URL + api.Description().BasePath
	return c, &mocks.Server{Mock: mock, URL: c.url}
}

// A behaviour is a small description, its records, and calls, each followed by a pattern for its answer.
type behaviour struct {
	name    string
	api     []string
	records string
	calls   []string
}

func checkBehaviours(t *testing.T, rows []behaviour) {
	for _, row := range rows {
		t.Run(row.name, func(t *testing.T) {
			c, _ := serve(t, describe(t, row.api...), row.records)
			c.expect(row.calls...)
		})
	}
}
