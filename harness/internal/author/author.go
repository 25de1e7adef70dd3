// Package author helps people write and review a project. Each of the larger commands has a folder below it: starter
// (for init), learn, diff and coverage. The package itself holds the small ones ([Check], [Prune], [Baseline],
// [Schema]), and what the commands share: writing a user's files, and running agents as a [Trial].
//
// They print nothing. Results are [Notes], which the caller must show as plain text, since they quote agents
// and files.
package author

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/internal/naming"
)

// Notes are lines for a reader, each a short label and a text.
type Notes [][2]string

func (n *Notes) Add(label, format string, args ...any) {
	*n = append(*n, [2]string{label, fmt.Sprintf(format, args...)})
}

func (n *Notes) AddOnce(label, format string, args ...any) {
	if !slices.Contains(*n, [2]string{label, fmt.Sprintf(format, args...)}) {
		n.Add(label, format, args...)
	}
}

// AddList adds a note of the form "a, b: remark", unless there are no items.
func (n *Notes) AddList(label string, items []string, remark string) {
	if len(items) > 0 {
		n.Add(label, "%s: %s", strings.Join(items, ", "), remark)
	}
}

// AddStale names each change that kept some of the cases from being judged.
func (n *Notes) AddStale(cases []*result.Result) {
	for _, change := range result.ChangesIn(cases) {
		n.Add("stale", "%s, so %s cannot be judged; run `baton test --record-changed`",
			change.What, naming.Counted(change.Cases, "case"))
	}
}
