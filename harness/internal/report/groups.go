package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/result"
)

// maxExamples is how many cases a group names.
const maxExamples = 3

// Grouper sums up an audit's failures by boundary and rule, without keeping the cases. The zero value is ready to use.
type Grouper struct {
	groups map[[2]string]*result.Group
	judged map[string]int // by boundary
}

// Add counts a case, and reports whether it has become an example of some group.
func (g *Grouper) Add(c *result.Result) (isExample bool) {
	if g.groups == nil {
		g.groups, g.judged = map[[2]string]*result.Group{}, map[string]int{}
	}
	for _, boundary := range c.Boundaries {
		g.judged[boundary]++
	}
	counted := map[[2]string]bool{}
	for _, f := range unwaived(c) {
		key := [2]string{f.Boundary, f.Rule}
		if f.Boundary == "" || counted[key] {
			continue
		}
		counted[key] = true
		if g.groups[key] == nil {
			g.groups[key] = &result.Group{Boundary: f.Boundary, Rule: f.Rule}
		}
		group := g.groups[key]
		group.Failed++
		if len(group.Examples) < maxExamples {
			group.Examples = append(group.Examples, c.ID)
			isExample = true
		}
	}
	return isExample
}

// Groups returns the groups, with the one that has the most cases first.
func (g *Grouper) Groups() (groups []result.Group) {
	for _, group := range g.groups {
		group.Of = g.judged[group.Boundary]
		groups = append(groups, *group)
	}
	slices.SortFunc(groups, func(a, b result.Group) int {
		return cmp.Or(b.Failed-a.Failed, cmp.Compare(a.Boundary, b.Boundary), cmp.Compare(a.Rule, b.Rule))
	})
	return groups
}

// isAudited reports whether a case is a trace or a conversation from production, which Baton did not run.
func isAudited(c *result.Result) bool { return c.Kind == "trace" || c.Kind == "log" }

// rate gives "12 of 480 (2.5%)".
func rate(g result.Group) string {
	percent := 100 * float64(g.Failed) / float64(max(g.Of, 1))
	if percent < 0.1 {
		return fmt.Sprintf("%d of %d (under 0.1%%)", g.Failed, g.Of)
	}
	return fmt.Sprintf("%d of %d (%.1f%%)", g.Failed, g.Of, percent)
}

func groupTitle(g result.Group) string { return g.Boundary + ": " + g.Rule + " in " + rate(g) }

// groupTable returns the groups as lines in columns, or "" if there are none.
func groupTable(groups []result.Group) string {
	if len(groups) == 0 {
		return ""
	}
	rows := [][]string{{"boundary", "rule", "failed", "examples"}}
	for _, g := range groups {
		rows = append(rows, []string{cut(g.Boundary, 200), g.Rule, rate(g), cut(strings.Join(g.Examples, " "), 200)})
	}
	return Table(rows)
}

// firstExamples returns the first example of each group, each case once. For a report with no groups it returns all
// the cases.
func firstExamples(r *result.Report) []*result.Result {
	if len(r.Groups) == 0 {
		return r.Cases
	}
	isFirst, hasError := map[string]bool{}, false
	for _, g := range r.Groups {
		isFirst[g.Examples[0]] = true
	}
	return slices.DeleteFunc(slices.Clone(r.Cases), func(c *result.Result) bool {
		isFirstError := c.Status == result.Errored && !hasError
		hasError = hasError || isFirstError
		return !isFirst[c.ID] && !isFirstError
	})
}
