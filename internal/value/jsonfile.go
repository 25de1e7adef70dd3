package value

import (
	"bytes"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// jsonFile builds nodes from JSON. YAML's reader cannot, as it refuses escaped surrogate pairs.
type jsonFile struct {
	decoder *jsontext.Decoder
	data    []byte
	offset  int // the offset in data of the position at
	at      Pos
}

func parseJSONFile(shown string, data []byte) (*Node, error) {
	start := Pos{File: shown, Line: 1, Column: 1}
	f := jsonFile{decoder: jsontext.NewDecoder(bytes.NewBuffer(data)), data: data, at: start}
	node, err := f.node()
	if err == nil {
		err = atEnd(f.decoder)
	}
	if err == nil {
		return node, nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, f.moveTo(int(syntax.ByteOffset)).Errorf("invalid JSON: %v", jsonCause(err))
	}
	return nil, f.next().Errorf("invalid JSON: %v", jsonCause(err))
}

// next returns the position of the next token.
func (f *jsonFile) next() Pos {
	offset := int(f.decoder.InputOffset())
	for offset < len(f.data) && strings.IndexByte(" \t\r\n,:", f.data[offset]) >= 0 {
		offset++
	}
	return f.moveTo(offset)
}

func (f *jsonFile) moveTo(offset int) Pos {
	for ; f.offset < min(offset, len(f.data)); f.offset++ {
		f.at.Column++
		if f.data[f.offset] == '\n' {
			f.at.Line++
			f.at.Column = 1
		}
	}
	return f.at
}

func (f *jsonFile) node() (*Node, error) {
	node := &Node{Pos: f.next()}
	token, err := f.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	kind := token.Kind()
	if kind != '{' && kind != '[' {
		node.Value = scalarOf(token)
		return node, nil
	}
	if f.decoder.StackDepth() > MaxDepth {
		return nil, errTooDeep
	}
	for next := f.decoder.PeekKind(); next != '}' && next != ']'; next = f.decoder.PeekKind() {
		child, err := f.node()
		if err != nil {
			return nil, err
		}
		if kind == '{' && len(node.Keys) == len(node.Items) {
			node.Keys = append(node.Keys, Name{Text(child.Value), child.Pos})
		} else {
			node.Items = append(node.Items, child)
		}
	}
	if _, err := f.decoder.ReadToken(); err != nil {
		return nil, err
	}
	node.gather(kind == '{')
	return node, nil
}

// gather sets the value of a mapping or a list from its children.
func (n *Node) gather(mapping bool) {
	if mapping {
		object := make(map[string]any, len(n.Keys))
		for i, key := range n.Keys {
			object[key.Text] = n.Items[i].Value
		}
		n.Value = object
		return
	}
	list := make([]any, len(n.Items))
	for i, item := range n.Items {
		list[i] = item.Value
	}
	n.Value = list
}
