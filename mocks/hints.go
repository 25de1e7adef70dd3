package mocks

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// applyHints gives each collection the corrections that the configuration has for it. A correction that names
// nothing is an error, because it would be ignored in silence.
func applyHints(a *API) error {
	var hinted []*collection
	var errs []error
	for _, path := range slices.Sorted(maps.Keys(a.config.Collections)) {
		c, err := applyHint(a, path)
		hinted = append(hinted, c)
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	// The later checks follow same_as, so a circle of those must be ruled out first.
	for _, c := range hinted {
		if home := c.sameAs; home != nil && (home.sameAs != nil || home.depth > c.depth) {
			return c.hint.Pos.Errorf("%s cannot hold the records of %s", home.path, c.path).
				WithFix("put same_as on the longer path, and name a collection that has no same_as")
		}
	}
	for _, c := range hinted {
		errs = append(errs, checkHint(c))
	}
	return errors.Join(errs...)
}

func applyHint(a *API, path string) (*collection, error) {
	hint := a.config.Collections[path]
	c, _ := a.collections.at(path)
	if c == nil {
		return nil, value.Name{Text: path, Pos: hint.Pos}.Unknown("collection", a.Collections())
	}
	c.hint = hint
	for _, field := range hint.References {
		a.declaredReferences[field] = c
	}
	if hint.SameAs == "" {
		return c, nil
	}
	c.sameAs, _ = a.collections.at(hint.SameAs)
	if c.sameAs == nil {
		return nil, value.Name{Text: hint.SameAs, Pos: hint.Pos}.Unknown("collection", a.Collections())
	}
	return c, nil
}

func checkHint(c *collection) error {
	hint := c.hint
	if fields := c.schema().record.Names(); hint.ID != "" && len(fields) > 0 && !slices.Contains(fields, hint.ID) {
		return value.Name{Text: hint.ID, Pos: hint.Pos}.Unknown("field", fields)
	}
	if hint.Envelope != "" && !(slotFinder{c}).ownList().found {
		return hint.Pos.Errorf("GET %s answers with no list at %q", c.path, hint.Envelope)
	}
	for _, param := range slices.Sorted(maps.Keys(hint.Filters)) {
		_, operator, hasOperator := strings.Cut(hint.Filters[param], " ")
		if hasOperator && !slices.Contains(operators, operator) {
			return value.Name{Text: operator, Pos: hint.Pos}.Unknown("operator", operators)
		}
	}
	return nil
}
