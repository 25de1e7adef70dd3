package snapshot

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

const mintedMark = "<minted>"

// A normalizer puts marks in place of all that may differ between two runs, so that what is left can
// be compared exactly.
type normalizer struct {
	Comparer
	// minted lists the values that are new in this run, such as the volatile ones of its handoff.
	minted []string
	// timeMark returns what to write in place of a timestamp of an agent's making.
	timeMark func(stamp string) string
	// isMinted reports whether a UUID of an agent's making may differ from run to run.
	isMinted func(field, uuid string) bool
	// withTurns says that the turn of each write counts. It does only if both sides give it.
	withTurns bool
}

// message normalizes a handoff or a reply.
func (n normalizer) message(v any) any {
	prose := placesIn(v, n.Contract.Prose)
	volatile := placesIn(v, n.Contract.Volatile)
	out := value.Map(v, func(at value.Loc, v any) (any, bool) {
		text, isText := v.(string)
		switch {
		case volatile.Has(at) && v != nil:
			return mintedMark, true
		case prose.Has(at) && isText && value.Blank(text): // A text that has become empty is no rewording.
			return "", true
		case prose.Has(at):
			return "<" + value.TypeOf(v) + ">", true
		}
		return n.leaf(at, v), value.IsLeaf(v)
	})
	return sortLists(out, n.Contract.Unordered)
}

// placesIn returns the places that the paths name in a handoff or a reply. The path $ names only a message that
// is one text. A contract needs it for a plain handoff, and it must not excuse all the fields of the reply.
func placesIn(message any, paths []value.Path) value.Places {
	if _, isText := message.(string); !isText {
		paths = slices.DeleteFunc(slices.Clone(paths), isWhole)
	}
	return value.PlacesOf(message, paths...)
}

func isWhole(path value.Path) bool { return path.String() == "$" }

// write normalizes the request of a write. isFree may name further texts whose wording does not count.
func (n normalizer) write(w Write, isFree func(field, text string) bool) any {
	request, own := w.request(), &project.Contract{
		Prose: pathsInCall(w.Op, n.Contract.Prose), Volatile: pathsInCall(w.Op, n.Contract.Volatile),
		Unordered: pathsInCall(w.Op, n.Contract.Unordered),
	}
	for name, part := range request {
		prose, volatile := value.PlacesOf(part, own.Prose...), value.PlacesOf(part, own.Volatile...)
		part = value.Map(part, func(at value.Loc, v any) (any, bool) {
			text, isText := v.(string)
			switch {
			case value.Blank(v): // A text that has become empty is no rewording.
				return v, true
			case volatile.Has(at):
				return mintedMark, true
			case prose.Has(at) && name != "path", isText && isFree != nil && isFree(at.Field(), text):
				return "<" + value.TypeOf(v) + ">", true
			}
			return n.leaf(at, v), value.IsLeaf(v)
		})
		request[name] = sortLists(part, own.Unordered)
	}
	if w.Result != nil {
		request["result"] = n.result(w, own)
	}
	return request
}

// result normalizes what a local tool returned. The contract names it as tool.result, and a field of it
// as tool.result.field. Where it repeats an argument that may vary, it may vary in the same way.
// own holds the contract's paths within the call.
func (n normalizer) result(w Write, own *project.Contract) any {
	varying := slices.Concat(own.Prose, own.Volatile)
	var arguments []string
	for _, path := range varying {
		arguments = append(arguments, value.Texts(path.Items(w.Body))...)
	}
	result := value.Map(w.Result, func(_ value.Loc, v any) (any, bool) {
		text, isText := v.(string)
		for _, argument := range arguments {
			if value.HasToken(text, argument) {
				text = strings.ReplaceAll(text, argument, "<argument>")
			}
		}
		return text, isText
	})
	if slices.ContainsFunc(varying, isWhole) {
		return mintedMark // The contract names the whole tool.
	}
	n.Contract = own
	return value.Loc{"result"}.In(n.message(map[string]any{"result": result}))
}

// leaf returns a text or a number with a mark in place of each part that is new on every run.
func (n normalizer) leaf(at value.Loc, v any) any {
	_, isText := v.(string)
	if !isText && !value.IsNumber(v) {
		return v
	}
	// A short minted value may equal an amount or a part of a word by chance.
	const distinctive = 6
	text, field := value.Text(v), at.Field()
	isMinted := slices.Contains(n.minted, text) &&
		(isText || len(text) > distinctive || n.Analysis.IDs.IsIDField(field))
	if isMinted || naming.IsRequestKey(field) {
		return mintedMark
	}
	out := text
	for _, part := range n.minted {
		if isText && len(part) >= distinctive {
			out = strings.ReplaceAll(out, part, mintedMark)
		}
	}
	for _, stamp := range provenance.StampsIn(field, out) {
		switch {
		case !n.Analysis.IsOwnStamp(stamp):
		case !naming.IsUUID(stamp):
			out = strings.ReplaceAll(out, stamp, n.timeMark(stamp))
		case n.isMinted(field, stamp):
			out = strings.ReplaceAll(out, stamp, mintedMark)
		}
	}
	if !isText && out != mintedMark {
		return json.Number(out)
	}
	return out
}

// innerPath parses the end of a valid path, which is valid too. Every write asks for the same few.
var innerPath = naming.Remembered(1000, func(text string) value.Path {
	path, _ := value.ParsePath(text)
	return path
})

// pathsInCall returns the paths that start with an operation or a tool, less that start:
// crm.sendEmail.body gives body. The operation alone stands for the whole request.
func pathsInCall(op string, paths []value.Path) (inner []value.Path) {
	for _, path := range paths {
		rest, found := strings.CutPrefix(path.String(), op)
		switch {
		case found && rest == "":
			rest = "$"
		case found && rest[0] == '.':
			rest = rest[1:]
		case !found || rest[0] != '[':
			continue
		}
		inner = append(inner, innerPath(rest))
	}
	return inner
}

// sortLists returns v with the lists at these paths in a fixed order.
func sortLists(v any, paths []value.Path) any {
	for _, path := range paths {
		// Inner lists come last, and must be sorted first.
		for _, match := range slices.Backward(path.Select(v)) {
			v = value.Set(v, match.At, Sorted(match.At.In(v)))
		}
	}
	return v
}

// Sorted returns a list in a fixed order, and any other value as it is.
func Sorted(v any) any {
	list, isList := v.([]any)
	if !isList {
		return v
	}
	type item struct {
		text  string
		value any
	}
	items := make([]item, len(list))
	for i, v := range list {
		items[i] = item{value.Text(v), v}
	}
	slices.SortStableFunc(items, func(a, b item) int { return strings.Compare(a.text, b.text) })
	sorted := make([]any, len(items))
	for i := range items {
		sorted[i] = items[i].value
	}
	return sorted
}
