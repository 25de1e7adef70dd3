package openapi

import (
	"encoding/json"
	"errors"
	"strconv"
	"sync"

	"example.com/baton/internal/schemas"
	"example.com/baton/internal/value"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// linkKeyword stands in a translated schema where a $ref stood. Its value is a number that picks a
// validator, which compiles only if a value gets that far: in a large description, nearly every
// schema leads to all the others.
const linkKeyword = "x-link"

// A view is how a schema is read.
type view struct {
	// isRequest says that the value is sent to an API, and so may leave out a readOnly field.
	isRequest bool
	// excused names the fields that an enclosing schema frees from being required, sorted and joined by newlines.
	excused string
	// within is the enclosing schema, if that is about the same value.
	within *validatorKey
}

// validators keeps one validator for each schema and view.
type validators struct{ byKey sync.Map }

type validatorKey struct {
	schema *openapi3.Schema
	view   view
}

// A validator checks values against one schema, which it compiles on first use.
type validator struct {
	compiled func() (*jsonschema.Schema, error)
}

func (all *validators) get(schema *openapi3.Schema, v view) *validator {
	key := validatorKey{schema, v}
	found, ok := all.byKey.Load(key)
	if !ok {
		compile := func() (*jsonschema.Schema, error) { return all.compile(schema, v) }
		found, _ = all.byKey.LoadOrStore(key, &validator{sync.OnceValues(compile)})
	}
	return found.(*validator)
}

func (all *validators) compile(schema *openapi3.Schema, v view) (*jsonschema.Schema, error) {
	t := translation{validators: all}
	v.within = &validatorKey{schema, v}
	doc := t.schema(schema, v)
	compiler := newCompiler()
	if len(t.links) > 0 {
		compiler.AssertVocabs()
		compiler.RegisterVocabulary(&jsonschema.Vocabulary{URL: "urn:baton:link", Compile: t.compileLink})
	}
	const address = "urn:baton:schema"
	if err := compiler.AddResource(address, doc); err != nil {
		return nil, err
	}
	return compiler.Compile(address)
}

func newCompiler() *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	compiler.UseRegexpEngine(schemas.CompilePattern)
	compiler.AssertFormat()
	compiler.RegisterFormat(integerFormat(32))
	compiler.RegisterFormat(integerFormat(64))
	return compiler
}

// integerFormat is OpenAPI's int32 or int64. It leaves to the type all but a number's range.
func integerFormat(bits int) *jsonschema.Format {
	return &jsonschema.Format{Name: "int" + strconv.Itoa(bits), Validate: func(v any) error {
		if number, ok := v.(json.Number); ok {
			if _, err := strconv.ParseInt(value.Text(number), 10, bits); errors.Is(err, strconv.ErrRange) {
				return err
			}
		}
		return nil
	}}
}

func (t *translation) compileLink(_ *jsonschema.CompilerContext, node map[string]any) (jsonschema.SchemaExt, error) {
	var link jsonschema.SchemaExt
	if i, ok := node[linkKeyword].(int); ok {
		link = t.links[i]
	}
	return link, nil
}

// Validate is called by the schemas that link to this one.
func (v *validator) Validate(ctx *jsonschema.ValidatorContext, instance any) {
	schema, err := v.compiled()
	if err != nil {
		ctx.AddError(&kind.Format{Got: instance, Want: "value, as its schema does not compile", Err: err})
		return
	}
	ctx.AddErr(ctx.Validate(schema, instance, nil))
}

// check returns what is wrong with instance, a sentence each.
func (v *validator) check(instance any, about subject) []string {
	schema, err := v.compiled()
	if err != nil {
		return []string{about.name(nil) + " cannot be checked: " + err.Error()}
	}
	return check(schema, instance, about)
}
