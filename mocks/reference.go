package mocks

import (
	"net/http"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// A reference is what the name of a request's field says about its value.
type reference struct {
	targets   []*collection // it names a record of one of these
	namedAsID bool          // the field is named like an id, and not by a bare noun, as "customer" is
}

// foreign returns the targets unless own is among them. An id field that names another collection's
// record is a reference even where it is also the key, and so is never minted.
func (ref reference) foreign(own *collection) []*collection {
	if !ref.namedAsID || slices.Contains(ref.targets, own) {
		return nil
	}
	return ref.targets
}

// inferReference returns what a field refers to, by the configuration or else by its name.
func inferReference(a *API, field string) reference {
	if c := a.declaredReferences[field]; c != nil {
		return reference{targets: []*collection{c.home()}, namedAsID: true}
	}
	byNoun, words := a.collections.byNoun, naming.Words(field)
	ref := reference{namedAsID: a.isID(field)}
	if ref.namedAsID && len(words) > 1 {
		words = words[:len(words)-1]
	}
	for len(words) > 1 && byNoun[strings.Join(words, "")] == nil && naming.ReferenceWords.Role[words[0]] {
		words = words[1:]
	}
	for _, c := range byNoun[strings.Join(words, "")] {
		isSingleton := !c.isPlural() && c.ops[http.MethodGet] != nil
		if home := c.home(); !isSingleton && home.schema().id != "" && !slices.Contains(ref.targets, home) {
			ref.targets = append(ref.targets, home)
		}
	}
	return ref
}

// A referenceCheck looks up the ids in one write's arguments.
type referenceCheck struct {
	plan    *plan
	store   *store
	named   []*record // the records that were found
	refused *refusal  // for the first id that names none
}

// A fieldPlace is where a value stands in a request.
type fieldPlace struct {
	name  string
	outer string // the field around it, if that holds nothing else, as in {"customer": {"id": …}}
	depth int    // 0 for the whole body
}

// checkReferences returns the records that a write's query and body name. It refuses an id that names none.
func checkReferences(x *exchange, s *store) ([]*record, *refusal) {
	check := referenceCheck{plan: x.plan, store: s}
	for _, ref := range x.plan.op.Spec().Parameters {
		p := ref.Value
		if v, ok := x.call.Query[p.Name]; ok && p.In == "query" {
			check.walk(x.plan.api.contents.shapes.Of(p.Schema), fieldPlace{name: p.Name, depth: -1}, v)
		}
	}
	check.walk(x.plan.body, fieldPlace{}, x.call.Body)
	return check.named, check.refused
}

// walk checks the declared fields of v. Free-form maps, such as metadata, are the caller's own.
func (c *referenceCheck) walk(s *shape.Shape, at fieldPlace, v any) {
	switch v := v.(type) {
	case nil, bool:
	case []any:
		at.depth++
		for _, item := range v {
			c.walk(s.Items(), at, item)
		}
	case map[string]any:
		outer := at.name
		if len(v) > 1 {
			outer = "" // More than an id describes a record, and may be meant to create it.
		}
		for _, name := range s.Names() {
			if item, ok := v[name]; ok {
				c.walk(s.Field(name), fieldPlace{name, outer, at.depth + 1}, item)
			}
		}
	default:
		if id := value.Text(v); c.refused == nil && id != "" && len(s.Options()) == 0 {
			c.lookUp(c.targets(at, id), at.name, id)
		}
	}
}

// targets returns the collections in which id must name a record. It returns none if id need not be an id at all.
func (c *referenceCheck) targets(at fieldPlace, id string) []*collection {
	p, name := c.plan, at.name
	if name == p.target.schema().id && at.depth == len(p.input.keys)+1 {
		return p.api.referenceOf(name).foreign(p.target)
	}
	if p.kind == kindCreate && !p.attaches() && len(p.chosenKey) > 0 && name == lastField(p.chosenKey) {
		return nil // The client chooses this for the new record.
	}
	if name == "id" && at.outer != "" {
		name = at.outer
	}
	ref := p.api.referenceOf(name)
	if ref.namedAsID && ref.targets != nil {
		return ref.targets
	}
	// In a field of any name, a value that looks like the seeded ids must be one of them.
	seed, prefix := c.store.seed, naming.Prefix(id)
	// Letters before digits, as in A100, are too common in other values to count as a prefix here.
	looksLikeID := strings.ContainsAny(prefix, "_-") && !strings.ContainsAny(id, " @/.")
	if alike := seed.prefixes[prefix]; looksLikeID && alike != nil && strings.ContainsAny(id, digits) {
		if !c.isCallersKey(name) {
			return alike
		}
	}
	// A bare noun may be prose, as "note" is. It is an id where the paths use it as one too.
	for _, target := range ref.targets {
		usedAsID := naming.Squash(target.param) == target.noun || name == at.outer
		if usedAsID && (looksLikeID || seed.tables[target] != nil) {
			return ref.targets
		}
	}
	return nil
}

// isCallersKey reports whether a field holds a key that the caller makes up, which may look like any id.
func (c *referenceCheck) isCallersKey(name string) bool {
	return name == c.plan.target.schema().key || naming.ReferenceWords.CallersOwn[naming.FirstWord(name)]
}

func (c *referenceCheck) lookUp(targets []*collection, field, id string) {
	for _, target := range targets {
		if r := c.store.table(target).find(id, nil); r != nil {
			c.named = append(c.named, r)
			return
		}
		if c.store.allowsPrefix(target, id) {
			return
		}
	}
	if len(targets) > 0 {
		c.refused = c.store.unknownID(targets[0], field, id)
	}
}
