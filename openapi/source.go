package openapi

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A source is the parsed files of one description. Every $ref in them has been rewritten relative
// to the first file, so a ref means the same wherever it stands.
type source struct {
	fsys    fs.FS          // nil for the operating system's files
	name    string         // the first file, as the user gave it
	files   map[string]any // by path from the first file's folder; the first file is ""
	anchors map[string]any // the schemas that have an $anchor or an $id, by the ref that names them

	mu    sync.Mutex
	flaws map[string]bool
}

// readSource reads a file and all that its refs reach. A remote ref is an error, and a dangling one a warning.
func readSource(fsys fs.FS, name string) (*source, error) {
	s := &source{fsys: fsys, name: name, files: map[string]any{}, anchors: map[string]any{}}
	root, err := s.parse("")
	if err != nil {
		return nil, err
	}
	holders := map[string]string{} // each ref, and a file that holds it
	s.add("", root, holders)
	for ref, holder := range sorted(holders) {
		switch _, found := s.lookup(ref); {
		case found:
		case isRemote(ref):
			return nil, s.locate(holder, ref).Errorf("the $ref %q is remote, and Baton fetches nothing", ref).
				WithFix("save that file beside this one, and refer to it by a relative path")
		default:
			s.dangling(ref)
		}
	}
	return s, nil
}

// add keeps one file, and reads those that it refers to. Refs into one that cannot be read are left to dangle.
func (s *source) add(file string, doc any, holders map[string]string) {
	s.files[file] = doc
	others := map[string]bool{}
	var edits []func()
	walk(doc, func(node map[string]any) {
		s.addAnchors(file, node)
		edits = append(edits, s.rebaseMapping(file, node)...)
		for _, keyword := range [...]string{"$ref", "$dynamicRef"} {
			written, ok := node[keyword].(string)
			if !ok {
				continue
			}
			ref := s.rebase(file, written)
			holders[ref] = file
			if ref != written {
				// The edit must wait, because YAML aliases share nodes, which the walk may meet again.
				edits = append(edits, func() { node[keyword] = ref })
			}
			if other, _, _ := strings.Cut(ref, "#"); !isRemote(ref) {
				others[other] = true
			}
		}
	})
	for _, edit := range edits {
		edit()
	}
	for other := range sorted(others) {
		if _, seen := s.files[other]; !seen && s.anchors[other] == nil {
			doc, err := s.parse(other)
			if err != nil {
				s.warn("%v", err)
			}
			s.add(other, doc, holders)
		}
	}
}

// path returns where a file of the description is, in the form that the user gave the first.
func (s *source) path(file string) string {
	switch {
	case file == "":
		return s.name
	case path.IsAbs(file):
		return file
	}
	return path.Join(path.Dir(filepath.ToSlash(s.name)), file)
}

func (s *source) read(file string) ([]byte, error) {
	return value.ReadFileFS(s.fsys, s.path(file), s.path(file))
}

func (s *source) parse(file string) (any, error) {
	data, err := s.read(file)
	if err != nil {
		return nil, err
	}
	return value.ParseLenient(s.path(file), data)
}

// locate returns the place of the first string in file that equals wanted.
func (s *source) locate(file, wanted string) value.Pos {
	data, _ := s.read(file)
	node, err := value.Parse(s.path(file), data)
	for queue := []*value.Node{node}; err == nil && len(queue) > 0; {
		next := queue[0]
		if found, _ := next.Value.(string); found == wanted {
			return next.Pos
		}
		queue = append(queue[1:], next.Items...)
	}
	return value.Pos{File: s.path(file)}
}

func (s *source) warn(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.flaws = with(s.flaws, fmt.Sprintf(format, args...), true)
}

func (s *source) dangling(ref string) {
	s.warn("the $ref %q points at nothing, so it allows any value", ref)
}

func (s *source) warnings() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.flaws))
}

func (s *source) root() map[string]any { return value.AsObject(s.files[""]) }

// version returns the version of OpenAPI or Swagger that the first file names, or "".
func (s *source) version() string { return text(s.root()["openapi"]) + text(s.root()["swagger"]) }

func (s *source) isSwagger() bool { return strings.HasPrefix(s.version(), "2") }

func (s *source) checkVersion() error {
	switch at, version := (value.Pos{File: s.name, Line: 1}), s.version(); {
	case version == "":
		return at.Errorf(`this is no API description: it has no "openapi" or "swagger" key`).
			WithFix("give the OpenAPI 3 or Swagger 2 file of the API")
	case version[0] != '2' && version[0] != '3':
		return at.Errorf("version %s of the format is not supported", version).WithFix("convert it to OpenAPI 3")
	}
	return nil
}

func (s *source) schemes() map[string]any {
	if s.isSwagger() {
		return s.follow(s.root()["securityDefinitions"])
	}
	return s.follow(s.follow(s.root()["components"])["securitySchemes"])
}

// fields returns the descriptions of the parameters and the properties, by their names.
func (s *source) fields() map[string][]string {
	found := map[string][]string{}
	add := func(name string, node any) {
		found[name] = append(found[name], text(s.follow(node)["description"]))
	}
	for _, doc := range s.files {
		walk(doc, func(node map[string]any) {
			if node["in"] != nil {
				add(text(node["name"]), node)
				add(text(node["name"]), node["schema"])
			}
			for name, property := range value.AsObject(node["properties"]) {
				add(name, property)
			}
		})
	}
	return found
}

// constants returns every scalar in an enum, a const or a default. A number counts only for an id field
// or a path parameter, or else a default of page 1 would vouch for the id 1.
func (s *source) constants() map[string]bool {
	found := map[string]bool{}
	collect := func(schema any, isID bool) {
		for _, keyword := range [...]string{"enum", "const", "default"} {
			value.Walk(value.AsObject(schema)[keyword], func(_ value.Loc, v any) bool {
				if isID || !value.AllDigits(text(v)) {
					found[text(v)] = true
				}
				return true
			})
		}
	}
	for _, doc := range s.files {
		walk(doc, func(node map[string]any) {
			isID := node["in"] == "path" || naming.IsIDField(text(node["name"]))
			collect(node, isID)
			collect(node["schema"], isID)
			for name, property := range value.AsObject(node["properties"]) {
				collect(property, naming.IsIDField(name))
			}
		})
	}
	delete(found, "")
	return found
}
