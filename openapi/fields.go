package openapi

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"example.com/baton/internal/schemas"
	"example.com/baton/internal/value"
)

// maxBrackets is how deep a name such as items[0][price] may go. A deeper one is read as a plain name.
const maxBrackets = 32

// tabDelimited is the style of Swagger 2's "tsv", which OpenAPI 3 lacks.
const tabDelimited = "tabDelimited"

// A field is what a query or a form holds under one name, before it is typed: values, or further
// fields in brackets. A whole query is a field too.
type field struct {
	values  []any // each is a string or of the type parsed
	members map[string]*field
}

// parsed is a value that came as JSON, and so has its type already.
type parsed struct{ value any }

// addEncoded adds the pairs of a query or of a URL-encoded form, and describes the first that is badly escaped.
func (f *field) addEncoded(encoded string, declared func(name string) bool) (problem string) {
	for pair := range strings.SplitSeq(encoded, "&") {
		escapedName, escapedText, _ := strings.Cut(pair, "=")
		name, nameErr := url.QueryUnescape(escapedName)
		written, textErr := url.QueryUnescape(escapedText)
		if nameErr != nil || textErr != nil {
			name, written = cmp.Or(name, escapedName), escapedText
			problem = cmp.Or(problem, value.Short(pair)+" is not percent-encoded: write a plain % as %25")
		}
		if pair != "" {
			f.add(name, strings.ToValidUTF8(written, "\uFFFD"), declared)
		}
	}
	return problem
}

// add adds one value. Brackets in its name nest it, unless they belong to a declared name.
func (f *field) add(name string, v any, declared func(name string) bool) {
	keys := splitBrackets(name, declared)
	for i, key := range keys {
		if key == "" && i > 0 {
			key = f.nextIndex(keys[i+1:])
		}
		f = f.member(key)
	}
	f.values = append(f.values, v)
}

func (f *field) member(key string) *field {
	if f.members[key] == nil {
		f.members = with(f.members, key, new(field))
	}
	return f.members[key]
}

// splitBrackets turns "items[0][price]" into "items", "0", "price".
func splitBrackets(name string, declared func(name string) bool) []string {
	start := strings.IndexByte(name, '[')
	if start < 1 || !strings.HasSuffix(name, "]") || strings.Count(name, "[") > maxBrackets || declared(name) {
		return []string{name}
	}
	for i := start + 1; i < len(name); i++ {
		if name[i] == '[' && declared(name[:i]) {
			start = i
		}
	}
	return append([]string{name[:start]}, strings.Split(name[start+1:len(name)-1], "][")...)
}

// nextIndex numbers empty brackets. In items[][price], the last item is continued until one of its names comes again.
func (f *field) nextIndex(rest []string) string {
	last := strconv.Itoa(len(f.members) - 1)
	if held := f.members[last]; held != nil && len(rest) > 0 {
		for _, key := range rest {
			held = held.members[key]
			if held == nil {
				return last
			}
		}
	}
	return strconv.Itoa(len(f.members))
}

// gather moves into one field the members that an exploded object spreads under their own names.
// An object that declares no properties takes every member that is not taken.
func (f *field) gather(name string, object schemas.List, taken func(name string) bool) {
	if f.members[name] != nil {
		return
	}
	free := len(object.FieldNames()) == 0
	var gathered map[string]*field
	for key, member := range f.members {
		if !taken(key) && (free || object.Declares(key)) {
			gathered = with(gathered, key, member)
			delete(f.members, key)
		}
	}
	if gathered != nil {
		f.members[name] = &field{members: gathered}
	}
}

// delimiter returns what separates the items of a list that is written as one text, or "" if they come one by one.
func delimiter(method *openapi3.SerializationMethod) string {
	switch {
	case method.Style == "spaceDelimited":
		return " "
	case method.Style == "pipeDelimited":
		return "|"
	case method.Style == tabDelimited:
		return "\t"
	case method.Style == "label" && method.Explode:
		return "."
	case method.Style == "matrix" && method.Explode:
		return ";"
	case method.Style == "simple" || !method.Explode && method.Style != "deepObject":
		return ","
	}
	return ""
}

// split takes apart the texts that each stand for a list or an object.
func (f *field) split(shape schemas.List, separator string, explode bool) *field {
	isList := shape.Allows("array")
	if separator == "" || len(f.values) == 0 || !isList && !shape.Allows("object") {
		return f
	}
	var pieces []string
	for _, v := range f.values {
		written, isText := v.(string)
		if _, isJSON := typedJSON(written, shape); isJSON || !isText {
			return f
		}
		if written != "" {
			pieces = append(pieces, strings.Split(written, separator)...)
		}
	}
	out := &field{members: map[string]*field{}}
	for i := 0; i < len(pieces); i++ {
		key, written, paired := strings.Cut(pieces[i], "=")
		switch {
		case isList:
			key, written = strconv.Itoa(i), pieces[i]
		case explode && paired:
			// The piece is key=value already.
		case !explode && i+1 < len(pieces):
			key, written = pieces[i], pieces[i+1]
			i++
		default:
			return f
		}
		out.member(key).values = []any{written}
	}
	return out
}

// unquote reads the texts that are JSON strings. Other JSON is left for the shape to type.
func (f *field) unquote() {
	for i, v := range f.values {
		decoded, _ := value.ParseJSON([]byte(text(v)))
		if _, isText := decoded.(string); isText {
			f.values[i] = parsed{decoded}
		}
	}
}

// typed returns the field as the JSON value that the shape calls for, as far as the two agree.
func (f *field) typed(shape schemas.List) any {
	if f.members != nil {
		return f.typedMembers(shape)
	}
	if len(f.values) == 1 {
		if v, fits := typedValue(f.values[0], shape); fits || !shape.Allows("array") {
			return v
		}
	}
	return f.typedValues(shape)
}

func (f *field) typedValues(shape schemas.List) []any {
	items := make([]any, len(f.values))
	for i, v := range f.values {
		items[i], _ = typedValue(v, shape.Item(i))
	}
	return items
}

func typedValue(v any, shape schemas.List) (typed any, fits bool) {
	if already, ok := v.(parsed); ok {
		return already.value, value.AsList(already.value) != nil
	}
	written := value.AsString(v)
	if v, ok := typedJSON(written, shape); ok {
		return v, true
	}
	return typedScalar(written, shape)
}

func (f *field) typedMembers(shape schemas.List) any {
	isList, isObject := shape.Allows("array"), shape.Allows("object")
	if indexes, ok := f.indexes(); ok && (isList || !isObject && f.members["0"] != nil) {
		items := f.typedValues(shape)
		for _, index := range indexes {
			items = append(items, f.members[index].typed(shape.Item(len(items))))
		}
		return items
	}
	if isList && !isObject {
		// This is a list of one object, written without an index.
		return []any{f.typedObject(shape.Item(0))}
	}
	if f.values != nil {
		// Both a=1 and a[b]=2 were sent. Keeping the two gives a list, which no object schema accepts.
		return append(f.typedValues(nil), f.typedObject(shape))
	}
	return f.typedObject(shape)
}

func (f *field) typedObject(shape schemas.List) map[string]any {
	fields := make(map[string]any, len(f.members))
	for key, member := range f.members {
		fields[key] = member.typed(shape.Field(key))
	}
	return fields
}

// indexes returns the members' names in numeric order, if all are numbers. Gaps close up.
func (f *field) indexes() ([]string, bool) {
	for key := range f.members {
		if key == "" || !value.AllDigits(key) {
			return nil, false
		}
	}
	return slices.SortedFunc(maps.Keys(f.members), func(a, b string) int {
		return cmp.Or(len(a)-len(b), strings.Compare(a, b))
	}), true
}
