package mocks

import (
	"net/url"
	"slices"
	"strings"

	"example.com/baton/mocks/internal/shape"
)

// describe sets the fields of an envelope that tell about the page, knowing them by their names.
// The envelope has the shape s, and stands under the field outer.
func (p page) describe(s *shape.Shape, envelope map[string]any, outer string, depth int) {
	for _, name := range s.Names() {
		field := s.Field(name)
		inner, isEnvelope := envelope[name].(map[string]any)
		if _, set := envelope[name]; set && !isEnvelope || depth > 3 {
			continue
		}
		if len(field.Names()) == 0 {
			if v, ok := p.field(field, outer, squash(name), slices.Contains(s.Required, name)); ok {
				envelope[name] = v
			}
			continue
		}
		if squash(name) == "next" && !p.more() || among(squash(name), "prev previous first last self error") {
			continue
		}
		if inner == nil {
			inner = map[string]any{}
		}
		if p.describe(field, inner, squash(name), depth+1); len(inner) > 0 {
			envelope[name] = inner
		}
	}
}

func (p page) field(s *shape.Shape, outer, name string, required bool) (any, bool) {
	total := len(p.records)
	switch {
	case among(name, "hasmore hasnext hasnextpage more moreresults"):
		return p.more(), true
	case among(name, "islast last done") && s.Is("boolean"):
		return !p.more(), true
	case among(name, "total count totalcount totalitems totalresults totalrecords totalelements totalsize totalentries estimatedtotal"):
		return number(total), true
	case among(name, "totalpages pagecount pages lastpage"):
		return number(max(1, (total+p.size()-1)/p.size())), true
	case among(name, "page currentpage pagenumber"):
		return number(p.number()), true
	case among(name, "limit perpage pagesize maxresults"):
		return number(p.size()), true
	case among(name, "offset startat skip"):
		return number(p.start), true
	case name == "itemsonpage":
		return number(p.end - p.start), true
	case name == "url" && outer != "next":
		path, _, _ := strings.Cut(p.x.call.URL, "?")
		return p.x.api.description.BasePath + path, true
	case strings.Contains(name, "next") || among(name, "cursor endcursor after continuationtoken") || outer == "next":
		return p.pointer(s, outer, name, required)
	}
	return nil, false
}

func (p page) size() int {
	if p.limit == 0 {
		return max(len(p.records), 1)
	}
	return p.limit
}

// pointer returns the token or the link for the next page. On the last page it is null, absent or
// empty, as the description allows; never filler, which a client would follow for ever.
func (p page) pointer(s *shape.Shape, outer, name string, required bool) (any, bool) {
	isLink := strings.HasPrefix(s.Format, "ur") || outer == "links" || name == "next" && !strings.Contains(outer, "cursor") && s.Is("string") &&
		!strings.Contains(strings.ToLower(s.Description), "cursor")
	for _, ending := range []string{"url", "uri", "link", "href"} {
		isLink = isLink || strings.HasSuffix(name, ending)
	}
	switch _, token := p.next(); {
	case p.more() && isLink:
		return p.nextURL(), true
	case p.more():
		return token, true
	case s.Nullable:
		return nil, true
	case required && strings.HasPrefix(s.Format, "ur"):
		return p.nextURL(), true
	}
	return "", required
}

func (p page) nextURL() string {
	path, raw, _ := strings.Cut(p.x.call.URL, "?")
	query, _ := url.ParseQuery(raw)
	if by, token := p.next(); by != nil && by.field != "" {
		query.Set(by.name+"["+by.field+"]", token)
	} else if by != nil {
		query.Set(by.name, token)
	}
	return "http://" + p.x.host + p.x.api.description.BasePath + path + "?" + query.Encode()
}
