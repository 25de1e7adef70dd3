package openapi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

var schemaFiles = files(
	"api.yaml", `
openapi: 3.1.0
components:
  schemas:
    Unrelated: {$ref: '#/gone'}
    Base: {required: [id], properties: {id: {type: string, readOnly: true}}}
    Handoff:
      $ref: '#/components/schemas/Base'
      unevaluatedProperties: false
      dependentRequired: {period: [sources]}
      properties:
        period: {prefixItems: [{type: integer}], items: false}
        sources: {uniqueItems: true, minItems: 1}
        step:
          oneOf:
            - {required: [kind, to], properties: {kind: {const: send}}}
            - {required: [kind], properties: {kind: {const: wait}}}
`,
	"plain.json", `{"$schema": "http://json-schema.org/draft-07/schema#",
	  "$id": "https://schemas.invalid/v1/plain.json",
	  "required": ["when"], "properties": {"when": {"format": "date-time"}, "ids": {"$ref": "parts/ids.yaml"}},
	  "definitions": {"Flag": {"type": "boolean"}}}`,
	"parts/ids.yaml", "{type: array, items: {pattern: '^(?=inv_)'}}",
	"invalid.yaml", "{required: name}",
	"dangling.yaml", "{properties: {a: {$ref: '#/gone'}}}",
	"remote.yaml", "{$ref: 'https://schemas.invalid/a'}",
)

func TestLoadSchema(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "my schemas")
	if err := os.CopyFS(folder, schemaFiles); err != nil {
		t.Fatal(err)
	}
	const handoff = "api.yaml#/components/schemas/Handoff"
	for _, c := range []struct{ ref, given, want string }{
		{handoff, `{"id":"a","period":[1],"sources":[1]}`, ""},
		{handoff, `{"extra":1}`, "extra is not allowed; id is required"},
		{handoff, `{"id":"a","period":[1,2]}`, "period[1] is not allowed; sources is required when period is given"},
		{handoff, `{"id":"a","sources":[1,1.0]}`, "sources must not repeat an item, and items 0 and 1 are the same"},
		{handoff, `{"id":"a","step":{"kind":"send"}}`, "step.to is required"},
		{handoff, `{"id":"a","step":{"kind":"fly","to":1}}`, `step.kind must be "send" or "wait", not "fly"`},
		{"plain.json", `{"when":"2026-01-02T03:04:05Z","ids":["inv_1"]}`, ""},
		{
			"plain.json", `{"when":"now","ids":["x"]}`,
			`ids[0] must match the pattern ^(?=inv_), and "x" does not; when must be a valid date-time, not "now"`,
		},
		{"plain.json#/definitions/Flag", `1`, "the value must be a boolean, not 1"},
	} {
		given, err := value.ParseJSON([]byte(c.given))
		embedded, embeddedErr := openapi.LoadSchemaFS(schemaFiles, c.ref)
		onDisk, onDiskErr := openapi.LoadSchema(folder + "/" + c.ref)
		if err != nil || embeddedErr != nil || onDiskErr != nil {
			t.Fatal(err, embeddedErr, onDiskErr)
		}
		expect(t, c.given, embedded(given), c.want)
		expect(t, c.given, onDisk(given), c.want)
	}
}

func TestASchemaThatWouldPassWrongValuesIsRefused(t *testing.T) {
	for ref, want := range map[string]string{
		"api.yaml":                               "names no single schema",
		"api.yaml#/components/schemas/Handof":    `write "Handoff"`,
		"api.yaml#/components/schemas/Unrelated": `"#/gone" points at nothing`,
		"invalid.yaml":                           `required must be an array, not "name"`,
		"dangling.yaml":                          "gone",
		"remote.yaml":                            "is remote",
		"absent.json":                            "cannot be read",
	} {
		_, err := openapi.LoadSchemaFS(schemaFiles, ref)
		expectError(t, err, want)
	}
}

func TestProblemsAreCappedAndCounted(t *testing.T) {
	check, err := openapi.LoadSchemaFS(schemaFiles, "parts/ids.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var ids []any
	for i := range 500 {
		ids = append(ids, fmt.Sprint("x", i))
	}
	expect(t, "after the first twenty", check(ids)[20:], "the value has 480 more problems")
}

func ExampleLoadSchema() {
	check, err := openapi.LoadSchema("testdata/requests.yaml#/components/schemas/Point")
	if err != nil {
		panic(err)
	}
	for _, problem := range check(map[string]any{"y": "up"}) {
		fmt.Println(problem)
	}
	// Output:
	// x is required
	// y must be an integer, not "up"
}
