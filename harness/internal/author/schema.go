package author

import (
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/internal/value"
)

// schemaFolder is where a project keeps the schemas for its editors.
const schemaFolder = ".schemas"

type object = map[string]any

var schemaRoots = map[string]reflect.Type{
	"baton":    reflect.TypeFor[project.Project](),
	"scenario": reflect.TypeFor[scenario.Scenario](),
}

// SchemaNames lists the kinds of file that have a schema.
func SchemaNames() []string { return project.Names(schemaRoots) }

// Schema returns the JSON Schema of one kind of file. It is derived from the types that read the
// file, and accepts all that they accept; names that refer to other files are for `baton check`.
func Schema(name string) ([]byte, error) {
	root := schemaRoots[name]
	if root == nil {
		return nil, value.Name{Text: name}.Unknown("schema", SchemaNames())
	}
	defined := definitions{}
	schema := defined.mapping(root)
	schema["$schema"] = "http://json-schema.org/draft-07/schema#"
	schema["definitions"] = object(defined)
	return value.Pretty(schema), nil
}

// WriteSchemas writes or refreshes the schemas in a project.
func WriteSchemas(p *project.Project) (notes Notes, err error) {
	if err := os.MkdirAll(p.Abs(schemaFolder), 0o777); err != nil {
		return nil, err
	}
	for _, name := range SchemaNames() {
		schema, _ := Schema(name)
		if err := os.WriteFile(p.Abs(schemaFile(name)), schema, 0o666); err != nil {
			return nil, err
		}
		notes.Add("wrote", "%s", schemaFile(name))
	}
	notes.Add("editors", "start %s with: %s", p.Pos.File, schemaLine(".", "baton"))
	notes.Add("", "and a scenario with: %s", schemaLine("..", "scenario"))
	return notes, nil
}

func schemaFile(name string) string { return schemaFolder + "/" + name + ".json" }

// schemaLine ties a YAML file to a schema, given the path from its folder to the project's.
func schemaLine(up, name string) string {
	return "# yaml-language-server: $schema=" + path.Join(up, schemaFile(name)) + "\n"
}

// ScenarioHeader returns what a new scenario starts with, which is nothing in a project that has no schemas.
func ScenarioHeader(p *project.Project) string {
	if _, err := os.Stat(p.Abs(schemaFile("scenario"))); err != nil {
		return ""
	}
	return schemaLine("..", "scenario")
}

func missingSchemas(dir string) map[string][]byte {
	files := map[string][]byte{}
	for _, name := range SchemaNames() {
		if _, err := os.Lstat(filepath.Join(dir, schemaFile(name))); err != nil {
			files[schemaFile(name)], _ = Schema(name)
		}
	}
	return files
}

// definitions holds the schema of each struct type, so that a type may hold itself.
type definitions object

func typed(names ...any) object { return object{"type": names} }

func either(schemas ...any) object { return object{"anyOf": schemas} }

// of returns the schema of a type. It accepts what [value.Decode] does: null for an absent value, one item
// for a list, and any scalar for a text.
func (d definitions) of(t reflect.Type) object {
	text := typed("string", "number", "boolean", "null")
	switch t {
	case reflect.TypeFor[value.Name](), reflect.TypeFor[value.Path](), reflect.TypeFor[regexp.Regexp]():
		return text
	case reflect.TypeFor[time.Duration]():
		return object{"type": []any{"string", "null"}, "pattern": `^\+?([0-9.]+(ns|us|µs|ms|s|m|h))+$`}
	case reflect.TypeFor[project.Command]():
		return d.of(reflect.TypeFor[[]string]())
	case reflect.TypeFor[project.Fields]():
		return typed("object", "null")
	}
	if t == reflect.TypeFor[value.Node]() || reflect.PointerTo(t).Implements(reflect.TypeFor[value.Decoder]()) {
		return object{}
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		return d.of(t.Elem())
	case t.Kind() == reflect.Struct:
		if d[t.String()] == nil {
			d[t.String()] = object{}
			d[t.String()] = d.structure(t)
		}
		return either(object{"$ref": "#/definitions/" + t.String()}) // Draft 7 ignores what stands beside a $ref.
	case t.Kind() == reflect.Slice:
		return either(object{"type": "array", "items": d.of(t.Elem())}, d.of(t.Elem()))
	case t.Kind() == reflect.Map:
		return object{"type": []any{"object", "null"}, "additionalProperties": d.of(t.Elem())}
	case t.Kind() == reflect.Interface:
		return object{}
	case t.Kind() == reflect.Bool:
		return typed("boolean", "null")
	case zero.CanInt():
		return object{"type": []any{"integer", "null"}, "minimum": 0}
	case zero.CanFloat():
		return typed("number", "null")
	}
	return text
}

// structure returns the schema of a struct, which is written as a mapping or as the value of its short key alone.
func (d definitions) structure(t reflect.Type) object {
	whole := d.mapping(t)
	for _, key := range value.KeysOf(t) {
		if key.Short {
			short := d.of(key.Type)
			short["not"] = typed("object")
			return either(whole, short)
		}
	}
	return whole
}

func (d definitions) mapping(t reflect.Type) object {
	properties, required := object{}, []any{}
	for _, key := range value.KeysOf(t) {
		schema := d.of(key.Type)
		properties[key.Name] = schema
		if key.Doc != "" {
			schema["description"] = key.Doc
		}
		if key.Required {
			required = append(required, key.Name)
		}
	}
	return object{
		"type": []any{"object", "null"}, "properties": properties, "required": required, "additionalProperties": false,
	}
}

// ProjectFiles returns a project's file, and those of the schemas for editors that dir lacks.
func ProjectFiles(dir, text string) map[string][]byte {
	files := missingSchemas(dir)
	files[project.FileName] = []byte(schemaLine(".", "baton") + text)
	return files
}
