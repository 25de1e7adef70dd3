package mocks

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

func (a *API) addHint(path string, hint Collection) error {
	c, _ := a.collectionAt(path)
	if c == nil {
		return value.Name{Text: path, Pos: hint.Pos}.Unknown("collection", a.Collections())
	}
	c.hint = hint
	for _, field := range hint.References {
		a.hintedRefs[field] = c
	}
	if hint.SameAs != "" {
		if c.sameAs, _ = a.collectionAt(hint.SameAs); c.sameAs == nil {
			return value.Name{Text: hint.SameAs, Pos: hint.Pos}.Unknown("collection", a.Collections())
		}
	}
	return nil
}

// checkHints refuses a hint that names nothing, because it would be ignored in silence.
func (a *API) checkHints() error {
	var hinted []*collection
	for _, path := range slices.Sorted(maps.Keys(a.config.Collections)) {
		c, _ := a.collectionAt(path)
		if to := c.sameAs; to != nil && (to.sameAs != nil || to.depth > c.depth) {
			return c.hint.Pos.Errorf("%s cannot hold the records of %s", to.path, c.path).
				WithFix("put same_as on the longer path, and name a collection that has no same_as")
		}
		hinted = append(hinted, c)
	}
	var errs []error
	for _, c := range hinted {
		errs = append(errs, c.checkHint())
	}
	return errors.Join(errs...)
}

func (c *collection) checkHint() error {
	hint := c.hint
	if fields := c.schema().record.Names(); hint.ID != "" && len(fields) > 0 && !slices.Contains(fields, hint.ID) {
		return value.Name{Text: hint.ID, Pos: hint.Pos}.Unknown("field", fields)
	}
	if hint.Envelope != "" && !c.listSlot(c.api.replyOf(c.ops["GET"])).found {
		return hint.Pos.Errorf("GET %s answers with no list at %q", c.path, hint.Envelope)
	}
	for _, param := range slices.Sorted(maps.Keys(hint.Filters)) {
		if _, operator, ok := strings.Cut(hint.Filters[param], " "); ok && !slices.Contains(operators(), operator) {
			return value.Name{Text: operator, Pos: hint.Pos}.Unknown("operator", operators())
		}
	}
	return nil
}
