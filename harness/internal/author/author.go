// Package author helps people write and review a project. It starts one ([Starter], [Adopt]), drafts
// contracts and scenarios from what the agents do ([Learn], [LearnTrace]), checks that contracts still fit their
// receivers ([CheckIDs]), lists what is untested ([Coverage]), and explains changed goldens ([Diff]).
//
// It prints nothing. Results are [Notes], which the caller must show as plain text, since they quote
// agents and files.
package author

import (
	"fmt"
	"slices"
	"strings"
)

// Notes are lines for a reader, each a short label and a text.
type Notes [][2]string

func (n *Notes) add(label, format string, args ...any) {
	*n = append(*n, [2]string{label, fmt.Sprintf(format, args...)})
}

func (n *Notes) addOnce(label, format string, args ...any) {
	if !slices.Contains(*n, [2]string{label, fmt.Sprintf(format, args...)}) {
		n.add(label, format, args...)
	}
}

// addList adds a note of the form "a, b: remark", unless there are no items.
func (n *Notes) addList(label string, items []string, remark string) {
	if len(items) > 0 {
		n.add(label, "%s: %s", strings.Join(items, ", "), remark)
	}
}

// firstFew joins the first few names, and counts the rest.
func firstFew(names []string) string {
	const shown = 3
	if len(names) <= shown+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
