package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"go.yaml.in/yaml/v4"

	"example.com/baton/internal/naming"
)

// MaxAliased is how many values a file's aliases may stand for, all told.
const MaxAliased = 1_000_000

// yamlFile builds nodes from YAML. It types scalars itself, because the library would read the id
// 00123 as 83 and a date as a time.
type yamlFile struct {
	name     string
	data     []byte
	lines    []string // of data, once they are needed
	anchored map[*yaml.Node]anchor
	size     int // values so far, with aliases expanded
	aliased  int
	lenient  bool // the last of two equal keys wins
}

type anchor struct {
	node *Node
	size int
}

func parseYAML(shown string, data []byte) (*Node, error) {
	return (&yamlFile{name: shown}).parse(data)
}

// ParseLenient is [Parse] for a file that someone else wrote, such as a vendor's API description.
// The last of two equal keys wins, and no positions are kept, which makes JSON several times faster.
func ParseLenient(shown string, data []byte) (any, error) {
	if v, err := ParseJSON(data); err == nil {
		return v, nil
	}
	node, err := (&yamlFile{name: shown, lenient: true}).parse(data)
	if err != nil || isJSONFile(shown) {
		node, err = Parse(shown, data) // for its error
	}
	if err != nil {
		return nil, err
	}
	return node.Value, nil
}

func (f *yamlFile) parse(data []byte) (*Node, error) {
	f.data = data
	root, err := f.onlyDocument()
	if err != nil {
		return nil, err
	}
	return f.node(root, "", 0)
}

// onlyDocument returns the root of the file's one document. An empty document, as after a last ---, does not count.
func (f *yamlFile) onlyDocument() (*yaml.Node, error) {
	var documents []yaml.Node
	if err := yaml.Load(asVersion11(f.data), &documents, yaml.WithAllDocuments()); err != nil {
		return nil, yamlError(f.name, err)
	}
	var root *yaml.Node
	for _, document := range documents {
		switch content := document.Content[0]; {
		case isOmitted(content):
		case root == nil:
			root = content
		default:
			return nil, Pos{File: f.name, Line: document.Line}.Errorf("a second YAML document starts here").
				WithFix("put each document in a file of its own, or delete the ---")
		}
	}
	if root == nil {
		return nil, Pos{File: f.name, Line: 1}.Errorf("the file is empty")
	}
	return root, nil
}

// isOmitted reports whether n is a null for which nothing at all was written.
func isOmitted(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 }

var version12 = Pattern(`(?m)^(%YAML[ \t]+1\.)2\b`)

// asVersion11 relabels YAML 1.2, because the library refuses any directive but 1.1. The two differ in how scalars are
// typed, and [yamlScalar] does that itself.
func asVersion11(data []byte) []byte {
	if !bytes.Contains(data, []byte("%YAML")) {
		return data
	}
	return version12().ReplaceAll(data, []byte("${1}1"))
}

func yamlError(shown string, err error) error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return Pos{File: shown, Line: 1}.Errorf("invalid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	at := Pos{File: shown, Line: max(load.Mark.Line, 1), Column: load.Mark.Column}
	cause := at.Errorf("invalid YAML: %s", load.Message)
	if strings.Contains(load.Message, "incompatible YAML document") {
		cause.Cause, cause.Fix = "the %YAML directive names an unknown version", "write %YAML 1.2, or delete the line"
	}
	if text := err.Error(); strings.Contains(text, "alias") || strings.Contains(text, "while parsing a flow") {
		cause.Fix = `close each bracket, and quote a path or a text that holds one, as in "items[*].id"`
	}
	return cause
}

func (f *yamlFile) pos(n *yaml.Node) Pos { return Pos{File: f.name, Line: n.Line, Column: n.Column} }

// node converts n, which stands under the key field.
func (f *yamlFile) node(n *yaml.Node, field string, depth int) (*Node, error) {
	if depth > MaxDepth {
		return nil, f.pos(n).Errorf("%v", errTooDeep)
	}
	if n.Kind == yaml.AliasNode {
		return f.alias(n)
	}
	if err := f.checkCommas(n); err != nil {
		return nil, err
	}
	before, out := f.size, &Node{Pos: f.pos(n)}
	f.size++
	switch n.Kind {
	case yaml.MappingNode:
		if err := f.mapping(n, out, depth); err != nil {
			return nil, err
		}
	case yaml.SequenceNode:
		for i, item := range n.Content {
			child, err := f.node(item, field, depth+1)
			if err != nil {
				return nil, err
			}
			n.Content[i] = nil // The library's tree is the larger of the two, so it is let go item by item.
			out.Items = append(out.Items, child)
		}
		out.gather(false)
	default:
		out.Value = yamlScalar(n, field)
	}
	if n.Anchor != "" {
		if f.anchored == nil {
			f.anchored = map[*yaml.Node]anchor{}
		}
		f.anchored[n] = anchor{out, f.size - before}
	}
	return out, nil
}

func (f *yamlFile) alias(n *yaml.Node) (*Node, error) {
	target, done := f.anchored[n.Alias]
	if !done {
		return nil, f.pos(n).Errorf("the alias *%s refers to a value that holds it", n.Value)
	}
	f.size += target.size
	f.aliased += target.size
	if f.aliased > MaxAliased {
		return nil, f.pos(n).Errorf("aliases expand to more than the limit of %d values", MaxAliased)
	}
	return target.node, nil
}

func (f *yamlFile) mapping(n *yaml.Node, out *Node, depth int) error {
	count := len(n.Content) / 2
	object := make(map[string]any, count)
	out.Value = object
	out.Keys = make([]Name, 0, count)
	out.Items = make([]*Node, 0, count)
	add := func(key Name, child *Node) {
		object[key.Text] = child.Value
		out.Keys = append(out.Keys, key)
		out.Items = append(out.Items, child)
	}
	var merged []*Node
	for i := 0; i < len(n.Content); i += 2 {
		key, err := f.key(n.Content[i], depth)
		if err != nil {
			return err
		}
		child, err := f.node(n.Content[i+1], key.Text, depth+1)
		if err != nil {
			return err
		}
		_, repeated := object[key.Text]
		switch {
		case repeated && !f.lenient:
			return key.Pos.Errorf("the key %q is repeated", key.Text).WithFix("keep one, or join the two")
		case n.Content[i].Tag != "!!merge":
			add(key, child)
		case TypeOf(child.Value) == "array":
			merged = append(merged, child.Items...)
		default:
			merged = append(merged, child)
		}
	}
	for _, source := range merged {
		if TypeOf(source.Value) != "object" {
			return source.Pos.Errorf("only a mapping can be merged with <<")
		}
		for i, key := range source.Keys {
			if _, set := object[key.Text]; !set {
				add(key, source.Items[i])
			}
		}
	}
	return nil
}

// key returns a key as it is spelt, so that 200 and 00123 are texts.
func (f *yamlFile) key(n *yaml.Node, depth int) (Name, error) {
	at := f.pos(n)
	if n.Anchor != "" {
		if _, err := f.node(n, "", depth); err != nil {
			return Name{}, err
		}
	}
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if n.Kind != yaml.ScalarNode {
		return Name{}, at.Errorf("a key must be a text").WithFix("quote a value that starts with { or [")
	}
	return Name{n.Value, at}, nil
}

// yamlScalar makes a plain scalar a number only if JSON would, and in an id field only if it is
// written as a whole number: the ids 1e5 and 1.10 are texts.
func yamlScalar(n *yaml.Node, field string) any {
	text := n.Value
	if n.Style&^yaml.TaggedStyle != 0 || n.Style&yaml.TaggedStyle != 0 && n.Tag == "!!str" {
		return text
	}
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE":
		return true
	case "false", "False", "FALSE":
		return false
	}
	if spellsJSONNumber(text) && (!naming.IsIDField(field) || !strings.ContainsAny(text, ".eE")) {
		return json.Number(text)
	}
	return text
}
