package openapi

import (
	"fmt"
	"strings"
	"sync"
	"unicode"

	"github.com/getkin/kin-openapi/openapi3"

	"example.com/baton/internal/value"
)

// Operation is one method on one path.
type Operation struct {
	// ID is the operationId. Where there is none it is made from the method and the path, as in
	// "getInvoicesById"; where it is taken, "_2" is added.
	ID     string
	Method string // in capitals
	Path   string // as described, without the base path

	description *Description
	item, node  map[string]any // the path item and the operation, as written
	spec        func() *openapi3.Operation
	decoder     func() *decoder
}

// Summary returns the operation's summary, and resolves nothing to do so.
func (o *Operation) Summary() string { return value.AsString(o.node["summary"]) }

// Spec returns the operation with every ref resolved, and in OpenAPI 3's form whatever the file's version.
// It holds what decoding and mocking need: no tags or extensions, no examples but those of schemas, and only the
// names of a response's headers.
//
// Its Parameters include the path's own, and hold exactly one for each {name} in the path. Its
// Security is the description's unless it has its own. Responses, Security, and the Schema of each
// parameter and media type are never nil. A component is one *Schema wherever it is used, so schemas
// may form cycles. A $ref with siblings becomes the siblings and an allOf. Numbers in enum, const,
// default and example are json.Number.
func (o *Operation) Spec() *openapi3.Operation { return o.spec() }

// index lists and routes the operations, resolving none.
func (d *Description) index() {
	methods := []string{"get", "post", "put", "patch", "delete", "head", "options", "trace", "query"}
	for path, item := range sorted(d.source.follow(d.source.root()["paths"])) {
		if isExtension(path) {
			continue
		}
		item := d.source.pathItem(item)
		for _, method := range methods {
			if node := d.source.follow(item[method]); node != nil {
				o := &Operation{
					ID: text(node["operationId"]), Method: strings.ToUpper(method), Path: path,
					description: d, item: item, node: node,
				}
				o.spec, o.decoder = sync.OnceValue(o.resolve), sync.OnceValue(o.newDecoder)
				d.operations = append(d.operations, o)
				d.addRoutes(o)
			}
		}
	}
	d.nameOperations()
}

// nameOperations gives each operation an ID of its own. Written ones go first, so none loses its name to a made one.
func (d *Description) nameOperations() {
	var unnamed []*Operation
	for _, o := range d.operations {
		if o.ID == "" || d.byID[o.ID] != nil {
			unnamed = append(unnamed, o)
		} else {
			d.byID[o.ID] = o
		}
	}
	for _, o := range unnamed {
		written, stem := o.ID, o.ID
		if stem == "" {
			stem = madeID(o.Method, o.Path)
		}
		o.ID = stem
		for n := 2; d.byID[o.ID] != nil; n++ {
			o.ID = fmt.Sprintf("%s_%d", stem, n)
		}
		d.byID[o.ID] = o
		if written != "" {
			d.source.warn("the operationId %s is used twice, so %s %s is called %s", written, o.Method, o.Path, o.ID)
		}
	}
}

func madeID(method, path string) string {
	id := []rune(strings.ToLower(method))
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(path, "{", " by "), isGap) {
		start := len(id)
		id = append(id, []rune(word)...)
		id[start] = unicode.ToUpper(id[start])
	}
	return string(id)
}

// security returns the requirements that apply, any one of which is enough.
func (o *Operation) security() openapi3.SecurityRequirements {
	written := o.node["security"]
	if written == nil {
		written = o.description.source.root()["security"]
	}
	all := openapi3.SecurityRequirements{}
	for _, item := range value.AsList(written) {
		requirement := openapi3.SecurityRequirement{}
		for scheme, scopes := range value.AsObject(item) {
			requirement[scheme] = texts(scopes)
		}
		all = append(all, requirement)
	}
	return all
}
