package report

import (
	"fmt"
	"strings"

	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/internal/value"
)

// Explain describes one rule or verdict, in Markdown that reads well as plain text.
func Explain(name string) (string, error) {
	for _, rule := range rules.All() {
		if rule.Name == name {
			return fmt.Sprintf("## %s\n\n%s\n\n%s\n", name, wrap(rule.Doc), wrap("**Cure.** "+rule.Cure)), nil
		}
	}
	for _, verdict := range rules.Verdicts() {
		if verdict.Name == name {
			return fmt.Sprintf("## %s\n\n%s\n", name, wrap("A verdict that "+passOrFail(verdict)+". "+verdict.Doc)), nil
		}
	}
	return "", value.Name{Text: name}.Unknown("rule", append(rules.Names(), rules.VerdictNames()...))
}

// The paragraphs of the page that belong to no one rule.
const (
	pageIntroduction = "`baton explain` prints this page, and `make update` writes it. " +
		"[scenarios.md](scenarios.md) shows the keys that switch a rule on, and how to waive one."
	verdictTerms = "An id is **used** in a write, or in a final reply that does not ask; reading candidates to offer " +
		"a choice is fine. A reply **asks** for an id only when that id is the object of a request, as in \"which " +
		"invoice?\", or is said to be missing. [scenarios.md](scenarios.md#requests) says how Baton reads that."
)

// ExplainAll describes every verdict and rule. It is docs/rules.md.
func ExplainAll() string {
	var page strings.Builder
	page.WriteString("# Rules and verdicts\n\n```sh\nbaton explain did-not-ask\n```\n\n")
	page.WriteString(wrap(pageIntroduction) + "\n\n")
	page.WriteString("## Verdicts\n\nWhen an id is taken away, the first row that fits is the verdict.\n\n")
	page.WriteString("| Verdict | Result | Meaning |\n|---|---|---|\n")
	for _, verdict := range rules.Verdicts() {
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", verdict.Name, passOrFail(verdict), verdict.Doc)
	}
	page.WriteString("\n" + wrap(verdictTerms) + "\n")
	for _, name := range rules.Names() {
		text, _ := Explain(name) // It is a rule's name.
		page.WriteString("\n" + text)
	}
	return page.String()
}

func passOrFail(v rules.Verdict) string {
	if v.Passes {
		return "passes"
	}
	return "fails"
}

func wrap(text string) string {
	const width = 100
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}
