package project

import (
	"errors"

	"example.com/baton/internal/value"
)

// DecodeNode reads a mapping whose keys are paths.
func (f *Fields) DecodeNode(n *value.Node) error {
	if value.TypeOf(n.Value) != "object" {
		return n.Pos.Errorf("wanted a mapping from paths to values, found %s", value.Short(n.Value)).
			WithFix(`for a whole text, use the path "$"`)
	}
	var errs []error
	*f = make(Fields, len(n.Keys))
	for i, key := range n.Keys {
		(*f)[i].Want = n.Items[i].Value
		errs = append(errs, (*f)[i].Path.DecodeNode(&value.Node{Pos: key.Pos, Value: key.Text}))
	}
	return errors.Join(errs...)
}
