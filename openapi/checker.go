package openapi

import (
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/baton/internal/value"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Checker returns what is wrong with a JSON value, in sorted sentences that each start with the
// dotted path ("the value" for the whole). It returns nil for a value that fits.
type Checker func(v any) []string

// LoadSchema reads the schema that ref names, as "FILE" or "FILE#/pointer". The file is an OpenAPI
// description or plain JSON Schema, in JSON or YAML. Formats are checked.
//
// Unlike in [Load], a flaw in the schema, such as a dangling $ref, is an error: it would let wrong
// values pass. Each error is a [*example.com/baton/harness/source.Error].
func LoadSchema(ref string) (Checker, error) { return LoadSchemaFS(nil, ref) }

// LoadSchemaFS is [LoadSchema] for a file in fsys, such as an embedded one.
func LoadSchemaFS(fsys fs.FS, ref string) (Checker, error) {
	file, pointer, _ := strings.Cut(ref, "#")
	src, err := readSource(fsys, file)
	if err != nil {
		return nil, err
	}
	if _, found := src.lookup("#" + pointer); !found {
		parent, _ := src.lookup("#" + path.Dir(pointer))
		name := value.Name{Text: path.Base(pointer), Pos: value.Pos{File: file}}
		return nil, name.Unknown("schema", slices.Sorted(maps.Keys(value.AsObject(parent))))
	}
	if src.version() == "" {
		return plainChecker(src, pointer)
	}
	return describedChecker(src, pointer)
}

func describedChecker(src *source, pointer string) (Checker, error) {
	at := value.Pos{File: src.name}
	if strings.Count(strings.Trim(pointer, "/"), "/") == 0 || pointer == "/components/schemas" {
		return nil, at.Errorf("this names no single schema of the API description").
			WithFix("point at one, as in %s#/components/schemas/NAME", src.name)
	}
	src.flaws = nil // Only the flaws of this schema count, and resolving it finds them.
	schema := newResolver(src).referred("#" + pointer).Value
	if flaws := src.warnings(); len(flaws) > 0 {
		return nil, at.Errorf("%s", flaws[0]).WithFix("correct it, or the schema would pass wrong values")
	}
	compiled := new(validators).get(schema, view{})
	return func(v any) []string { return compiled.check(v, subject{}) }, nil
}

// plainChecker leaves refs, dialects and ids to jsonschema, and only reads the files for it.
func plainChecker(src *source, pointer string) (Checker, error) {
	folder, err := filepath.Abs(filepath.Dir(src.name))
	if err != nil {
		return nil, err
	}
	files := schemaFiles{src, path.Join("/", filepath.ToSlash(folder))}
	address := url.URL{Scheme: "file", Path: path.Join(files.folder, filepath.Base(src.name))}
	compiler := newCompiler()
	compiler.UseLoader(files)
	schema, err := compiler.Compile(address.String() + "#" + pointer)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if failure, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			err = errors.New(explain(failure, src.files[""], subject{whole: "the schema"})[0])
		}
	}
	if err != nil {
		return nil, value.Pos{File: src.name}.Errorf("this is no valid JSON Schema: %v", err)
	}
	return func(v any) []string { return check(schema, v, subject{}) }, nil
}

type schemaFiles struct {
	src    *source
	folder string // the first file's, as the path of a file: URL
}

// Load reads the file at a URL. A schema whose $id is a web address makes its relative refs web
// addresses too: those are read from beside it.
func (f schemaFiles) Load(address string) (any, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	folder := f.folder
	if parsed.Scheme != "file" {
		id, err := url.Parse(text(f.src.root()["$id"]))
		if err != nil || id.Host != parsed.Host {
			return nil, errors.New("it is remote, and Baton fetches nothing")
		}
		folder = path.Dir(id.Path)
	}
	relative, err := filepath.Rel(folder, parsed.Path)
	if err != nil {
		return nil, err
	}
	return f.src.parse(filepath.ToSlash(relative))
}
