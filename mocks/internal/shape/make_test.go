package shape_test

import (
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	. "github.com/onsi/gomega"

	"example.com/baton/mocks/internal/shape"
)

func shapeOf(t *testing.T, text string) (*shape.Shape, *openapi3.Schema) {
	schema := new(openapi3.Schema)
	NewWithT(t).Expect(schema.UnmarshalJSON([]byte(text))).To(Succeed())
	return new(shape.Set).Of(schema.NewRef()), schema
}

func TestAFilledListHasUniqueItems(t *testing.T) {
	for _, items := range []string{
		`{"type": "string", "default": "a"}`, `{"type": "string", "maxLength": 1}`,
		`{"type": "string", "pattern": "^[A-Z]{3}$"}`, `{"type": "string", "format": "date"}`,
		`{"type": "string", "format": "uuid"}`, `{"type": "string", "nullable": true}`,
		`{"enum": ["s", "m", "l"]}`, `{"type": "integer", "minimum": -3, "maximum": -1}`,
		`{"type": "number", "minimum": 0, "maximum": 1}`, `{"type": "integer", "multipleOf": 5}`,
		`{"oneOf": [{"type": "boolean"}, {"enum": ["all"]}]}`, `{"type": "array", "items": {"type": "integer"}}`,
		`{"type": "object", "default": {"n": 1}}`,
		`{"type": "object"}`, `{"type": "object", "properties": {"n": {"type": "integer"}}}`,
		`{"type": "object", "required": ["to"], "properties": {"to": {"type": "string", "format": "email"}}}`,
	} {
		s, schema := shapeOf(t, `{"type": "array", "minItems": 3, "uniqueItems": true, "items": `+items+"}")
		NewWithT(t).Expect(schema.VisitJSON(shape.Filler{}.Make(s, "things"))).To(Succeed(), items)
	}
}

func TestAUniqueListMayHoldItself(t *testing.T) {
	list := `"type": "array", "minItems": 2, "uniqueItems": true`
	for _, text := range []string{`{` + list + `}`, `{` + list + `, "nullable": true}`} {
		s, schema := shapeOf(t, text)
		schema.Items = schema.NewRef()
		NewWithT(t).Expect(shape.Filler{}.Make(s, "tree")).To(HaveLen(2), text)
	}
}

func TestWhichExamplesAreUsed(t *testing.T) {
	filler := shape.Filler{IsSeeded: func(text string) bool { return text == "Dana" }}
	for keywords, want := range map[string]string{
		`"example": "Kim"`: "Kim", `"examples": ["Kim"]`: "Kim", `"example": "Kim", "default": "Bo"`: "Bo",
		`"example": "Dana"`: "filler", `"example": "Kim", "minLength": 4`: "filler", `"example": {}`: "filler",
	} {
		s, _ := shapeOf(t, `{"type": "string", `+keywords+"}")
		NewWithT(t).Expect(filler.Make(s, "name")).To(Equal(want), keywords)
	}
}
