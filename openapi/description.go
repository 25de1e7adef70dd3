// Package openapi reads API descriptions, and holds requests and values to them.
//
// [Load] takes OpenAPI 3.0, OpenAPI 3.1 and Swagger 2, and presents all three in kin-openapi's
// model. It only parses and indexes: an operation is resolved when it is first used, and a schema is
// compiled when a value first reaches it, so a flaw in one operation never stops another.
// [LoadSchema] gives one schema, from a description or from plain JSON Schema.
//
// Nothing is fetched from the network. Everything returned is safe for concurrent use, and is
// shared: do not change it.
package openapi

import (
	"io/fs"
	"maps"
	"slices"
	"sync"

	"example.com/baton/internal/value"
	"github.com/getkin/kin-openapi/openapi3"
)

// Description is one API's description.
type Description struct {
	Title    string
	BasePath string                              // the first server's path, as in "/api/v2", or ""
	Security map[string]*openapi3.SecurityScheme // by name

	source     *source
	servers    []server
	resolver   *resolver
	validators validators
	operations []*Operation
	byID       map[string]*Operation
	routes     branch
	constants  func() map[string]bool
	fields     func() map[string][]string
}

// Load reads the description at path, in JSON or YAML, with the files that it refers to.
// For a file that is no description, or a remote $ref, it returns a [*example.com/baton/harness/source.Error].
func Load(path string) (*Description, error) { return LoadFS(nil, path) }

// LoadFS is [Load] for a description in fsys, such as an embedded one.
func LoadFS(fsys fs.FS, name string) (*Description, error) {
	src, err := readSource(fsys, name)
	if err != nil {
		return nil, err
	}
	if err := src.checkVersion(); err != nil {
		return nil, err
	}
	root := src.root()
	servers := serversOf(root)
	d := &Description{
		Title:     text(value.AsObject(root["info"])["title"]),
		BasePath:  servers[0].path,
		servers:   servers,
		Security:  securitySchemes(src),
		source:    src,
		resolver:  newResolver(src),
		byID:      map[string]*Operation{},
		constants: sync.OnceValue(src.constants),
		fields:    sync.OnceValue(src.fields),
	}
	d.index()
	return d, nil
}

// Operations returns every operation, ordered by path and then by method.
func (d *Description) Operations() []*Operation { return d.operations }

// Operation returns the operation with this ID, or nil.
func (d *Description) Operation(id string) *Operation { return d.byID[id] }

// Constant reports whether text is an enum, const or default value anywhere in the description.
// An example is no constant, and a whole number is one only for an id.
func (d *Description) Constant(text string) bool { return d.constants()[text] }

// Fields returns the descriptions of all parameters and properties, by their names. The caller must not change them.
func (d *Description) Fields() map[string][]string { return d.fields() }

// Warnings returns the flaws that were worked around, a sentence each. Loading finds the dangling
// refs; the list grows as operations are first used.
func (d *Description) Warnings() []string { return d.source.warnings() }

// Scopes returns the sorted names of all scopes that a security scheme offers or an operation asks for.
func (d *Description) Scopes() []string {
	var names []string
	for _, scheme := range d.source.schemes() {
		scheme := d.source.follow(scheme)
		names = slices.AppendSeq(names, maps.Keys(value.AsObject(scheme["scopes"])))
		for _, flow := range value.AsObject(scheme["flows"]) {
			names = slices.AppendSeq(names, maps.Keys(value.AsObject(value.AsObject(flow)["scopes"])))
		}
	}
	for _, op := range d.operations {
		for _, requirement := range op.security() {
			for _, scopes := range requirement {
				names = append(names, scopes...)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func securitySchemes(src *source) map[string]*openapi3.SecurityScheme {
	schemes := map[string]*openapi3.SecurityScheme{}
	for name, node := range src.schemes() {
		scheme := new(openapi3.SecurityScheme)
		if err := scheme.UnmarshalJSON(value.JSON(src.follow(node))); err != nil {
			src.warn("the security scheme %s is ignored: %v", name, err)
			continue
		}
		if scheme.Type == "basic" { // This is Swagger 2's spelling.
			scheme.Type, scheme.Scheme = "http", "basic"
		}
		schemes[name] = scheme
	}
	return schemes
}
