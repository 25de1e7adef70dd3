package openapi_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/baton/harness/source"
	"example.com/baton/openapi"
)

// files makes a file system of names and contents, in turn.
func files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

func load(t *testing.T, root string, others ...string) *openapi.Description {
	t.Helper()
	d, err := openapi.LoadFS(files(append(others, "api/root.yaml", root)...), "api/root.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func expect(t *testing.T, what string, got any, want string) {
	t.Helper()
	if lines, ok := got.([]string); ok {
		got = strings.Join(lines, "; ")
	}
	if fmt.Sprint(got) != want {
		t.Errorf("%s\n got: %v\nwant: %s", what, got, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if _, ok := errors.AsType[*source.Error](err); !ok || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a *source.Error that holds %q", err, want)
	}
}

func TestRoute(t *testing.T) {
	d := load(t, `
openapi: 3.1.0
servers: [{url: 'https://{region}.example/{version}/', variables: {region: {default: eu}, version: {default: v2}}}]
paths:
  /: {get: {operationId: home}}
  /files: {get: {operationId: list}, post: {operationId: create}}
  /files/recent: {get: {operationId: recent}}
  /files/{id}: {get: {operationId: get}, delete: {operationId: delete}}
  /files/{name}: {get: {operationId: twin}}
  /files/{id}.pdf: {get: {operationId: pdf}}
  /files/{id}:void: {post: {operationId: void}}
  /files/{file_id}/parts/{part}.{format}: {get: {operationId: part}}
  /uploads: {servers: [{url: /bulk}], post: {operationId: upload}}
  /tasks#start: {post: {operationId: start}}
`)
	for line, want := range map[string]string{
		"GET /v2/":                        "home map[]",
		"GET /v2/files":                   "list map[]",
		"GET /v2/files/recent":            "recent map[]",
		"DELETE /v2/files/recent":         "delete map[id:recent]",
		"GET /v2/files/":                  "get map[id:]",
		"GET /v2/files/a%2Fb%2541+":       "get map[id:a/b%41+]",
		"GET /v2/files/f.1.pdf":           "pdf map[id:f.1]",
		"POST /v2/files/f1%3Avoid":        "void map[id:f1]",
		"GET /v2/files//parts/a.b.png":    "part map[file_id: format:png part:a.b]",
		"GET /v2/files/recent/parts/a.js": "part map[file_id:recent format:js part:a]",
		"POST /v2/uploads":                "upload map[]",
		"POST /bulk/uploads":              "upload map[]",
		"POST /v2/tasks":                  "start map[]",
		"PUT /v2/files/recent":            "allow [DELETE GET]",
		"GET /v2/files/f1/parts/a":        "allow []",
		"GET /files":                      "allow []",
		"OPTIONS *":                       "allow []",
		"GET ":                            "allow []",
	} {
		method, path, _ := strings.Cut(line, " ")
		if m := d.Route(method, path); m.Operation != nil {
			expect(t, line, fmt.Sprint(m.Operation.ID, " ", m.Params), want)
		} else {
			expect(t, line, fmt.Sprint("allow ", m.Allow), want)
		}
	}
	expect(t, "warnings", d.Warnings(), "GET /files/{name} has the same shape as /files/{id}, which answers for both")
}

func TestBasePath(t *testing.T) {
	for server, want := range map[string]string{
		"https://api.example": "", "/": "", "https://<your host>:{port}/a/b/": "/a/b", "//api.example/v1": "/v1",
		"api.example/v1": "/v1", "/v1.2": "/v1.2", "v1": "/v1", "./v1": "/v1", "{base}/v1": "/v1",
	} {
		expect(t, server, load(t, fmt.Sprintf("{openapi: 3.0.0, servers: [{url: %q}]}", server)).BasePath, want)
	}
}

func TestEveryServerHasItsHostAndItsPath(t *testing.T) {
	d := load(t, `
openapi: 3.0.0
servers:
  - {url: 'https://{region}.Shop.test:8443/v1', variables: {region: {default: eu}}}
  - {url: 'https://sandbox.shop.test/beta'}
  - {url: /v1}
paths:
  /orders: {get: {}}
  /files: {servers: [{url: 'https://files.shop.test'}], post: {}}
`)
	expect(t, "hosts", d.Hosts(), "eu.shop.test; files.shop.test; sandbox.shop.test")
	expect(t, "the second server's path", d.Route("GET", "/beta/orders").Operation.ID, "getOrders")
	expect(t, "Swagger 2", load(t, "{swagger: 2, host: shop.test, paths: {/a: {get: {}}}}").Hosts(), "shop.test")
}

func TestEveryOperationGetsAnIDOfItsOwn(t *testing.T) {
	d := load(t, `
openapi: 3.0.0
paths:
  /a: {get: {}, post: {operationId: make}}
  /b: {get: {operationId: getA}, post: {operationId: make}}
  /line-items/{item_id}: {delete: {}}
`)
	var ids []string
	for _, op := range d.Operations() {
		ids = append(ids, d.Operation(op.ID).ID)
	}
	expect(t, "ids", ids, "getA_2; make; getA; make_2; deleteLineItemsByItemId")
}

func TestRefsAcrossFilesAndInCircles(t *testing.T) {
	d := load(t, `
openapi: 3.1.0
paths:
  /teams: {$ref: paths/teams.yaml}
components:
  schemas:
    Name: {$anchor: name, type: string}
    Loop: {$ref: '#/components/schemas/Loop'}
`, "api/paths/teams.yaml", `
post:
  requestBody: {content: {application/json: &team {schema: {$ref: '../../shared/my%20types.json#/Team'}}}}
  responses: {200: {content: {application/json: *team}}}
`, "shared/my types.json", `{"Team": {"properties": {
  "name": {"$ref": "../api/root.yaml#name", "maxLength": 3},
  "loop": {"$ref": "../api/root.yaml#/components/schemas/Loop"},
  "parent": {"$ref": "#/Team"}}}}`)
	in := send(d, "POST /teams", asJSON, `{"name":"long","loop":1,"parent":{"parent":{"name":7}}}`)
	expect(
		t, "problems", in.Problems,
		"name must have at most 3 characters, not 4; parent.parent.name must be a string, not 7",
	)
	expect(t, "warnings", d.Warnings(), "")
	team := d.Operation("postTeams").Spec().Responses.Status(200).Value.Content["application/json"].Schema.Value
	expect(t, "one Schema for one component", team.Properties["parent"].Value == team, "true")
}

func TestADiscriminatorTellsApartBranchesInFilesOfOneName(t *testing.T) {
	d := load(t, `
openapi: 3.0.3
paths:
  /payments: {post: {requestBody: {content: {application/json: {schema: {$ref: 'types/payment.yaml'}}}}}}
`, "api/types/payment.yaml", `
oneOf: [{$ref: card/schema.yaml}, {$ref: bank/schema.yaml}, {allOf: [{$ref: Cash.yaml}]},
  {$ref: Gift.yaml}, {$ref: 'old.yaml#/Pay'}, {$ref: '#/Pay'}]
discriminator:
  propertyName: kind
  mapping: {card: ./card/schema.yaml, bank: ./bank/schema.yaml, voucher: Gift, new: '#/Pay', old: 'old.yaml#/Pay'}
Pay: {required: [cents]}
`, "api/types/old.yaml", "Pay: {required: [dollars]}",
		"api/types/card/schema.yaml", "required: [number]", "api/types/bank/schema.yaml", "required: [iban]",
		"api/types/Cash.yaml", "required: [till]", "api/types/Gift.yaml", "required: [code]")
	for kind, field := range map[string]string{
		"card": "number", "bank": "iban", "Cash": "till", "voucher": "code", "new": "cents", "old": "dollars",
	} {
		expect(t, kind, send(d, "POST /payments", asJSON, `{"kind":"`+kind+`"}`).Problems, field+" is required")
	}
}

func TestAPathKeepsWhatStandsBesideItsRef(t *testing.T) {
	d := load(t, `
openapi: 3.0.3
paths:
  /teams:
    $ref: teams.yaml
    parameters: [{name: org, in: query, required: true}]
    delete: {}
`, "api/teams.yaml", "get: {}")
	if len(d.Operations()) != 2 {
		t.Fatalf("got %d operations, want 2", len(d.Operations()))
	}
	expect(t, "problems", send(d, "GET /teams", "", "").Problems, "query parameter org is required")
}

func TestAFlawLoosensOnlyItsOwnPlace(t *testing.T) {
	d := load(t, `
openapi: 3.0.0
info: {title: first}
info: {title: 2026}
paths:
  /broken: {get: {parameters: 7, responses: [], requestBody: no}, put: null}
  /things/{id}:
    post:
      security: [{undeclared: []}]
      parameters: [{name: other, in: path, required: true}, {$ref: '#/nowhere'}]
      requestBody:
        content:
          application/json:
            schema:
              properties:
                lost: {$ref: 'lost.yaml#/X'}
                odd: {type: int, required: true, minimum: low, multipleOf: 0, example: []}
                open: {type: string, pattern: '(['}
                slashed: {type: string, pattern: '/^a+$/'}
                level: {type: string, enum: [1, 2]}
                sound: {type: integer}
`)
	expect(t, "title", d.Title, "2026")
	expect(t, "the broken operation", send(d, "GET /broken", "", "").Problems, "")
	in := send(d, "POST /things/1", asJSON, `{"lost":1,"odd":"x","open":"x","slashed":"aa","level":"1","sound":"x"}`)
	expect(t, "problems", in.Problems, `sound must be an integer, not "x"`)
	expect(t, "the undeclared id", in.Path, "map[id:1]")
	for _, flaw := range []string{
		`"#/nowhere" points at nothing`, `"lost.yaml#/X"`, `type "int"`, `pattern "(["`, "has no {other}",
		`"undeclared" is not declared`,
	} {
		if warnings := strings.Join(d.Warnings(), "\n"); !strings.Contains(warnings, flaw) {
			t.Errorf("no warning holds %s:\n%s", flaw, warnings)
		}
	}
}

func TestWhatStopsALoad(t *testing.T) {
	const other = "a: 1\nb: {$ref: '//schemas.invalid/b'}"
	for _, row := range []struct{ why, root, want string }{
		{
			"a remote ref", "openapi: 3.0.0\ncomponents:\n  schemas:\n    default: {$ref: 'https://schemas.invalid/a'}",
			`root.yaml:4:21: the $ref "https://schemas.invalid/a" is remote`,
		},
		{
			"a remote dynamic ref", "{openapi: 3.1.0, x-more: {$dynamicRef: 'http://schemas.invalid/#a'}}",
			"http://schemas.invalid/#a",
		},
		{
			"a remote ref in another file", "{openapi: 3.0.0, x-more: {$ref: 'other.yaml#/a'}}",
			`other.yaml:2:11: the $ref "//schemas.invalid/b" is remote`,
		},
		{"no description", "name: not an API", "this is no API description"},
		{"an old version", "swagger: '1.2'", "version 1.2"},
		{"no YAML", "openapi: [", "invalid YAML"},
	} {
		t.Run(row.why, func(t *testing.T) {
			_, err := openapi.LoadFS(files("root.yaml", row.root, "other.yaml", other), "root.yaml")
			expectError(t, err, row.want)
		})
	}
	_, err := openapi.Load("testdata/absent.yaml")
	expectError(t, err, "testdata/absent.yaml: cannot be read")
}

func TestExamplesAreOnlyData(t *testing.T) {
	d := load(t, `
openapi: 3.0.0
paths: {/a: {get: {responses: {default: {description: prose}}}}}
components:
  schemas:
    A:
      example: {$ref: 'https://users.invalid/1', default: ex_1}
      properties:
        example: {enum: [ws_main, 7], example: ex_2}
        default: {const: fixed, description: words}
        list: {default: [first]}
        shop_id: {const: 8}
`)
	for text, want := range map[string]bool{
		"ws_main": true, "7": false, "8": true, "fixed": true, "first": true, "ex_1": false, "ex_2": false,
		"words": false, "prose": false, "": false,
	} {
		expect(t, text, d.Constant(text), fmt.Sprint(want))
	}
}

func TestSwagger2(t *testing.T) {
	d := load(t, `
swagger: 2.0
basePath: /v1
security: [{oauth: [read]}]
securityDefinitions:
  login: {type: basic}
  oauth: {type: oauth2, flow: application, tokenUrl: /token, scopes: {read: '', admin: ''}}
parameters:
  ids: {name: ids, in: query, type: array, items: {type: integer}}
paths:
  /pets:
    post:
      parameters:
        - {$ref: '#/parameters/ids'}
        - {name: pet, in: body, required: true, schema: {$ref: '#/definitions/Pet'}}
      responses: {201: {schema: {$ref: '#/definitions/Pet'}}}
    put:
      security: [{oauth: [write]}]
      parameters:
        - {name: ages, in: formData, required: true, type: array, collectionFormat: pipes, items: {type: integer}}
        - {name: photo, in: formData, type: file}
definitions:
  Pet: {required: [name], properties: {name: {type: string, x-nullable: true}}}
`)
	in := send(d, "POST /v1/pets?ids=1,2", asJSON, `{"name":null}`)
	expect(t, "a valid call", fmt.Sprint(in.Query, in.Problems), "map[ids:[1 2]] []")
	expect(t, "a bad body", send(d, "POST /v1/pets", asJSON, `{}`).Problems, "name is required")
	expect(t, "a form", arguments(send(d, "PUT /v1/pets", asForm, "ages=1|2")), `{"ages":[1,2]}`)
	expect(t, "a bad form", send(d, "PUT /v1/pets", asForm, "photo=x").Problems, "ages is required")
	spec := d.Operation("postPets").Spec()
	created := spec.Responses.Status(201).Value.Content["application/json"]
	expect(t, "the response", created.Schema.Value.Required, "name")
	expect(t, "inherited security", *spec.Security, "[map[oauth:[read]]]")
	expect(t, "scopes", d.Scopes(), "admin; read; write")
	expect(t, "the basic scheme", d.Security["login"].Scheme, "basic")
	expect(t, "the OAuth scheme", d.Security["oauth"].Type, "oauth2")
}

// Whatever loads can be resolved and sent a request, and each of its schemas compiles.
func FuzzLoad(f *testing.F) {
	f.Add("{swagger: 2, paths: {'/{a}{b': {get: {parameters: [{in: body}, {in: formData}]}}}}")
	f.Add("{openapi: 3.1, paths: {'': {post: {requestBody: {content: {'*/*': " +
		"{schema: {$ref: '#', type: [], oneOf: [1], enum: [], maxItems: -1}}}}}}}}")
	f.Fuzz(func(t *testing.T, root string) {
		d, err := openapi.LoadFS(files("root.yaml", root), "root.yaml")
		if err != nil {
			expectError(t, err, "root.yaml")
			return
		}
		for _, op := range d.Operations() {
			in := op.Decode(newRequest("POST /?a=1", asJSON), nil, []byte(`{"a":[1]}`))
			if problems := strings.Join(in.Problems, "; "); strings.Contains(problems, "cannot be checked") {
				t.Error(problems)
			}
		}
	})
}
