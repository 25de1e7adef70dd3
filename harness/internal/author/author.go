// Package author helps people write and review a project: it starts one ([Starter], [Adopt]), drafts
// contracts from behaviour ([Learn], [CheckNeeds]), finds what is untested ([Cover]), and explains
// changed goldens ([Diff]).
//
// It prints nothing. Results are [Notes], which the caller must show as plain text, since they quote
// agents and files.
package author

import (
	"fmt"
	"strings"

	"example.com/baton/internal/value"
)

// Notes are lines for a reader, each a short label and a text.
type Notes [][2]string

func (n *Notes) add(label, format string, args ...any) {
	*n = append(*n, [2]string{label, fmt.Sprintf(format, args...)})
}

func usage(format string, args ...any) *value.Error { return value.Pos{}.Errorf(format, args...) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// some joins the first few names, and counts the rest.
func some(names []string) string {
	const shown = 3
	if len(names) <= shown+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
