package baseline

import (
	"slices"

	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Locate gives a finding its operation and its field, which tell it from the other findings of its rule and agent.
// file is the file that the finding points into, and may be nil.
func Locate(f *result.Finding, events []trace.Event, file *value.Node) {
	for _, at := range slices.Backward(f.Events) {
		if call := events[at].Call; call != nil {
			f.Operation = call.Op
			f.Field = fieldWith(call, f.Value)
			break
		}
	}
	if f.Field != "" || file == nil || file.Pos == f.Pos { // The start of a file names nothing.
		return
	}
	if written, _ := writtenAt(file, nil, f.Pos); written != f.Operation {
		f.Field = written
	}
}

// fieldWith names the first field of a request that holds a text.
func fieldWith(call *trace.Call, text string) (field string) {
	value.Scalars(call.Request(), func(at value.Loc, held string) {
		if field == "" && text != "" && held == text {
			field = at.Field()
		}
	})
	return field
}

// writtenAt returns the name or the path that stands at a place in a file, or else the keys that lead there. Unlike
// the number of its line, neither changes when lines are added above it.
func writtenAt(n *value.Node, keys value.Loc, pos value.Pos) (text string, found bool) {
	if n.Pos == pos {
		if text, isText := n.Value.(string); isText {
			return text, true
		}
		return keys.String(), true
	}
	for i, item := range n.Items {
		below := append(slices.Clip(keys), any(i))
		if n.Keys != nil {
			below[len(keys)] = n.Keys[i].Text
		}
		if n.Keys != nil && n.Keys[i].Pos == pos {
			return below.String(), true
		}
		if text, found := writtenAt(item, below, pos); found {
			return text, true
		}
	}
	return "", false
}
