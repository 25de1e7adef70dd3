package provenance

import (
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/prose/claims"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Recognizer finds the ids in a value. It learns the kinds of id that matter in a case from the
// contract, from the scenario's records, and from the calls.
type Recognizer struct {
	trace   *trace.Trace
	context Context

	shapes   map[string]shape // by prefix; nil until it is needed
	prefixes []string         // the keys of shapes, sorted
	kinds    map[string]bool
	forms    formSet
}

// Mention is one id within a value.
type Mention struct {
	ID string
	// At is where it stands. It is valid only during a visit.
	At value.Loc
	// InText says that it was recognised by its shape within a text, and not by its field.
	InText bool
}

// Kind returns the kind of record that the id's field is named for. A field that is named just "id"
// takes the kind of the object around it. An id within a text has none.
func (m Mention) Kind() string {
	if m.InText {
		return ""
	}
	for _, step := range slices.Backward(m.At) {
		if key, isKey := step.(string); isKey {
			if kind := naming.Kind(key); kind != "" {
				return kind
			}
		}
	}
	return ""
}

// kindIn is [Mention.Kind] for an id in a call. A bare id there is of the collection that the call addresses.
func (m Mention) kindIn(c *trace.Call) string {
	if kind := m.Kind(); kind != "" || m.InText || c.Collection == "" {
		return kind
	}
	return naming.Kind(path.Base(c.Collection))
}

func (r *Recognizer) learn() {
	if r.shapes != nil {
		return
	}
	r.shapes, r.kinds, r.forms = map[string]shape{}, map[string]bool{}, formSet{}
	maps.Copy(r.forms, r.context.Records.forms)
	maps.Copy(r.shapes, r.context.Records.shapes)
	maps.Copy(r.kinds, r.context.Records.kinds)
	for _, id := range r.context.Contract.IDs {
		r.kinds[naming.Kind(id.Field())] = true
		for _, h := range r.trace.Handoffs {
			for _, held := range RequiredValues(h, id) {
				learnShape(r.shapes, held)
				r.forms.learn(naming.Kind(id.Field()), held)
			}
		}
	}
	seen := map[string]bool{"": true}
	for _, c := range slices.Concat(r.trace.Staged, r.trace.Calls) {
		if !seen[c.Collection] {
			seen[c.Collection] = true
			r.kinds[naming.Kind(path.Base(c.Collection))] = true
		}
		learnShape(r.shapes, c.Created)
	}
	delete(r.kinds, "")
	r.prefixes = project.Names(r.shapes)
}

// RequiredValues returns the values of a required id in a handoff, also if a probe has taken them out.
func RequiredValues(h *trace.Handoff, id project.ID) []string {
	if removed := h.Probe.Removed; removed != nil && removed.Path == id.Path.String() {
		return removed.Values
	}
	return id.ValuesIn(h.Content)
}

// IsIDField reports whether a field holds ids: by its name, or because an API or the contract says so.
func (r *Recognizer) IsIDField(field string) bool {
	if field == "" {
		return false
	}
	return r.context.Project.IsIDField(field) ||
		slices.ContainsFunc(r.context.Contract.IDs, func(id project.ID) bool { return id.Path.Last() == field })
}

// IsRecordKey reports whether a field identifies the records of one of the mocks' collections.
func (r *Recognizer) IsRecordKey(field string) bool { return r.context.Records.keyFields[field] }

// isKey reports whether a number in a field may be an id.
func (r *Recognizer) isKey(field string) bool {
	r.learn()
	return r.IsIDField(field) || r.IsRecordKey(field) || r.forms.isNumbered(field)
}

// comparisons are the keys under which a filter gives a field's value, as in {"order_id": {"eq": 7}}.
var comparisons = []any{"eq", "$eq", "equals", "value"}

// Each visits the ids in v: the values of id fields, and the tokens that have a known prefix and shape.
func (r *Recognizer) Each(v any, visit func(Mention)) {
	r.learn()
	value.Scalars(v, func(at value.Loc, text string) {
		if n := len(at); n > 1 && slices.Contains(comparisons, at[n-1]) && r.IsIDField(at[:n-1].Field()) {
			at = at[:n-1]
		}
		if r.IsIDField(at.Field()) || r.forms.isReference(at.Field(), text) {
			visit(Mention{ID: text, At: at})
			return
		}
		if strings.HasPrefix(text, "{") {
			if inner, err := value.ParseJSON([]byte(text)); err == nil {
				r.Each(inner, func(m Mention) { visit(Mention{m.ID, slices.Concat(at, m.At), m.InText}) })
				return
			}
		}
		for _, prefix := range r.prefixes {
			r.shapes[prefix].find(text, prefix, func(id string) { visit(Mention{ID: id, At: at, InText: true}) })
		}
	})
}

// matters reports whether an id is of a kind that is required, or that the mocks hold. Other ids in a
// reply are the agent's own bookkeeping, such as a trace id.
func (r *Recognizer) matters(m Mention) bool {
	_, hasKnownPrefix := r.shapes[naming.Prefix(m.ID)]
	return hasKnownPrefix || r.kinds[m.Kind()]
}

// Subjects returns the ids of the existing records that a call is about.
func (r *Recognizer) Subjects(c *trace.Call) []string {
	ids := value.Literals(c.Path)
	r.Each([]any{c.Query, c.Body}, func(m Mention) {
		if !m.InText && m.ID != c.Created && !naming.IsRequestKey(m.At.Field()) && !r.isRequestID(m) {
			ids = append(ids, m.ID)
		}
	})
	return ids
}

// isRequestID reports whether a write's field is an idempotency key that goes by the name request_id.
// It is none where requests are records, such as leave requests.
func (r *Recognizer) isRequestID(m Mention) bool {
	if kind := m.Kind(); kind != "request" && kind != "client request" || !naming.IsUUID(m.ID) {
		return false
	}
	for known := range r.kinds {
		if strings.HasSuffix(known, "request") {
			return false
		}
	}
	return true
}

// EachNamed visits the ids that [Recognizer.Each] finds, and also those that the texts in v give as an
// id of some kind, as in "Cancelled booking LL0EZ6".
func (r *Recognizer) EachNamed(v any, visit func(id, kind string)) {
	r.Each(v, func(m Mention) { visit(m.ID, m.Kind()) })
	r.eachInProse(v, func(named claims.NamedID) { visit(named.ID, named.Kind) })
}

// eachInProse visits what the texts in v call an id, and each id-like token after the name of a known kind.
func (r *Recognizer) eachInProse(v any, visit func(claims.NamedID)) {
	r.learn()
	value.Strings(v, func(_ value.Loc, text string) {
		if !strings.ContainsAny(text, " =:") {
			return
		}
		for _, named := range claims.NamedIDs(text) {
			if named.Explicit || named.Plain && r.forms.fits(named.Kind, named.ID) ||
				!named.Plain && r.kinds[named.Kind] {
				visit(named)
			}
		}
	})
}
