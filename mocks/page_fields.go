package mocks

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/mocks/internal/shape"
)

// A pageField is a field of an envelope, which may say something about the page.
type pageField struct {
	name     string // squashed
	outer    string // the squashed name of the field around it, or ""
	shape    *shape.Shape
	required bool
}

// describe sets the fields of an envelope, whose shape is s, that say something about the page. It knows them by
// their names.
func (p page) describe(s *shape.Shape, envelope map[string]any) { p.describeAt(s, envelope, "", 0) }

func (p page) describeAt(s *shape.Shape, envelope map[string]any, outer string, depth int) {
	if depth > maxEnvelopeDepth {
		return
	}
	for _, name := range s.Names() {
		f := pageField{naming.Squash(name), outer, s.Field(name), slices.Contains(s.Required, name)}
		held, isSet := envelope[name]
		inner, isObject := held.(map[string]any)
		switch {
		case isSet && !isObject:
			// These are the records, or a field that reports success.
		case len(f.shape.Names()) == 0:
			if v, ok := p.valueOf(f); ok {
				envelope[name] = v
			}
		case naming.PageFields.OtherPage[f.name], f.name == "next" && !p.hasMore():
			// The object is about a page that the mock does not link to.
		default:
			if inner == nil {
				inner = map[string]any{}
			}
			p.describeAt(f.shape, inner, f.name, depth+1)
			if len(inner) > 0 {
				envelope[name] = inner
			}
		}
	}
}

// valueOf returns what belongs in a field, if it is one that describes the page.
func (p page) valueOf(f pageField) (any, bool) {
	names, total := &naming.PageFields, len(p.records)
	switch {
	case names.HasMore[f.name]:
		return p.hasMore(), true
	case names.IsLast[f.name] && f.shape.Is("boolean"):
		return !p.hasMore(), true
	case names.Total[f.name]:
		return number(total), true
	case names.TotalPages[f.name]:
		return number(max(1, (total+p.size()-1)/p.size())), true
	case names.Number[f.name]:
		return number(p.number()), true
	case names.Size[f.name]:
		return number(p.size()), true
	case names.Offset[f.name]:
		return number(p.start), true
	case f.name == "itemsonpage":
		return number(p.end - p.start), true
	case f.name == "url" && f.outer != "next":
		return p.x.path(), true
	case strings.Contains(f.name, "next") || names.Cursor[f.name] || f.outer == "next":
		return p.nextPointer(f)
	}
	return nil, false
}

// nextPointer returns the token or the link for the next page. On the last page it is null, absent or
// empty, as the description allows. It is never filler, which a client would follow for ever.
func (p page) nextPointer(f pageField) (any, bool) {
	switch {
	case p.hasMore() && f.holdsLink():
		return p.nextURL(), true
	case p.hasMore():
		_, token := p.next()
		return token, true
	case f.shape.Nullable:
		return nil, true
	case f.required && f.hasURLFormat():
		return p.nextURL(), true
	}
	return "", f.required
}

func (f pageField) hasURLFormat() bool { return strings.HasPrefix(f.shape.Format, "ur") }

// holdsLink reports whether a field that points at the next page holds a URL, and not a token.
func (f pageField) holdsLink() bool {
	endsIn := func(ending string) bool { return strings.HasSuffix(f.name, ending) }
	if f.hasURLFormat() || f.outer == "links" || slices.ContainsFunc(naming.PageFields.LinkEnding, endsIn) {
		return true
	}
	saysCursor := strings.Contains(f.outer+" "+strings.ToLower(f.shape.Description), "cursor")
	return f.name == "next" && f.shape.Is("string") && !saysCursor
}
