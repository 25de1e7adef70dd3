package openapi

import (
	"maps"
	"slices"
	"strings"
)

// Match is where a request leads.
type Match struct {
	Operation *Operation        // nil when none fits
	Params    map[string]string // the path's parameters, percent-decoded once; one may be empty
	Allow     []string          // with no Operation: the methods that the path has (405), or nil (404)
}

// Route finds the operation for a method and a URL's escaped path, base path included.
//
// A literal segment wins over one such as "{id}.pdf", and that over "{id}". An empty segment fits a
// parameter, so "/customers/" reaches the item operation with an empty id, and not the list.
func (d *Description) Route(method, escapedPath string) Match {
	var m Match
	if !d.routes.find(method, escapedPath, make([]string, 0, 4), &m) {
		slices.Sort(m.Allow)
		m.Allow = slices.Compact(m.Allow)
	}
	return m
}

// A branch is a node in the tree of paths, a segment to a level.
type branch struct {
	literals  map[string]*branch
	templates []*branch // the most specific first
	fixed     []string  // for a template: the text before, between and after its parameters
	leaves    map[string]leaf
}

type leaf struct {
	operation *Operation
	names     []string // of the path's parameters, in order
}

// addRoutes puts o under the description's base path, which is the one that agents are given, and also under the
// path of each of its servers, for an agent whose URL is fixed in its code.
func (d *Description) addRoutes(o *Operation) {
	added := []string{d.BasePath}
	d.addRoute(o, d.BasePath)
	for _, s := range o.servers() {
		if !slices.Contains(added, s.path) {
			added = append(added, s.path)
			d.addRoute(o, s.path)
		}
	}
}

func (d *Description) addRoute(o *Operation, base string) {
	b := &d.routes
	var names []string
	for segment := range strings.SplitSeq(strings.TrimPrefix(base+routedPath(o.Path), "/"), "/") {
		fixed, params := splitTemplate(unescape(segment))
		b = b.grow(fixed)
		names = append(names, params...)
	}
	if other := b.leaves[o.Method].operation; other != nil && other != o {
		served, hidden := other, o
		if endsInID(o.Path) && !endsInID(other.Path) {
			served, hidden = o, other
		}
		d.source.warn("%s %s has the same shape as %s, which answers for both", o.Method, hidden.Path, served.Path)
		if served == other {
			return
		}
	}
	b.leaves = with(b.leaves, o.Method, leaf{o, names})
}

func endsInID(path string) bool { return strings.HasSuffix(strings.ToLower(path), "id}") }

// routedPath drops the query or fragment by which some descriptions tell two operations on one path apart.
func routedPath(path string) string {
	if i := strings.IndexAny(path, "?#"); i >= 0 {
		path = strings.TrimSuffix(path[:i], "{")
	}
	return "/" + strings.TrimPrefix(path, "/")
}

// splitTemplate turns "{id}.{format}" into "", ".", "" and "id", "format".
func splitTemplate(template string) (fixed, names []string) {
	for {
		before, rest, _ := strings.Cut(template, "{")
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			return append(fixed, template), names
		}
		fixed = append(fixed, before)
		names = append(names, name)
		template = after
	}
}

// grow returns the branch for a segment, which it adds if it is new.
func (b *branch) grow(fixed []string) *branch {
	if len(fixed) == 1 {
		if b.literals[fixed[0]] == nil {
			b.literals = with(b.literals, fixed[0], new(branch))
		}
		return b.literals[fixed[0]]
	}
	for _, next := range b.templates {
		if slices.Equal(next.fixed, fixed) {
			return next
		}
	}
	next := &branch{fixed: fixed}
	b.templates = append(b.templates, next)
	slices.SortStableFunc(b.templates, func(x, y *branch) int {
		return len(strings.Join(y.fixed, "")) - len(strings.Join(x.fixed, ""))
	})
	return next
}

// find follows the rest of a path, which is empty or starts with a slash, and reports whether it reached an operation.
func (b *branch) find(method, path string, values []string, m *Match) bool {
	if path == "" {
		return b.arrive(method, values, m)
	}
	segment, rest := path[1:], ""
	if i := strings.IndexByte(segment, '/'); i >= 0 {
		segment, rest = segment[:i], segment[i:]
	}
	segment = unescape(segment)
	if next := b.literals[segment]; next != nil && next.find(method, rest, values, m) {
		return true
	}
	for _, next := range b.templates {
		if values, ok := next.capture(segment, values); ok && next.find(method, rest, values, m) {
			return true
		}
	}
	return false
}

func (b *branch) arrive(method string, values []string, m *Match) bool {
	found, ok := b.leaves[method]
	if !ok {
		m.Allow = slices.AppendSeq(m.Allow, maps.Keys(b.leaves))
		return false
	}
	*m = Match{Operation: found.operation}
	for i, name := range found.names {
		m.Params = with(m.Params, name, values[i])
	}
	return true
}

// capture adds the values of a template's parameters. An earlier one takes as much as it can, so
// "{name}.{format}" reads "a.b.pdf" as "a.b" and "pdf".
func (b *branch) capture(segment string, values []string) ([]string, bool) {
	last := len(b.fixed) - 1
	segment, starts := strings.CutPrefix(segment, b.fixed[0])
	segment, ends := strings.CutSuffix(segment, b.fixed[last])
	if !starts || !ends {
		return nil, false
	}
	start := len(values)
	for _, between := range slices.Backward(b.fixed[1:last]) {
		i := strings.LastIndex(segment, between)
		if i < 0 {
			return nil, false
		}
		values = append(values, segment[i+len(between):])
		segment = segment[:i]
	}
	values = append(values, segment)
	slices.Reverse(values[start:])
	return values, true
}
