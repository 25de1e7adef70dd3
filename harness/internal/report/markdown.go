package report

import (
	"fmt"
	"io"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/internal/naming"
)

// A GitHub comment holds 65,536 characters, and a job summary 1 MiB. These keep the whole within both.
const (
	markdownFailures = 36_000
	markdownNotes    = 16_000
	markdownCase     = 8_000
	markdownGroups   = 5_000 // for an audit's groups, or for a replay's changes
	markdownExtras   = 2_000 // for the remarks and for the costs; the two fences around each may be as long again
)

// writeMarkdown writes a summary for a pull request. All text from the run stands in code blocks or
// code spans, where no markup, link or mention works.
func writeMarkdown(w io.Writer, r *result.Report) error {
	fmt.Fprintf(w, "## %s Baton: %s\n\n", markOf(allPassed(r)), headline(r.Cases))
	var about block
	about.remarks(r)
	fmt.Fprint(w, fenced(about.indented(""), markdownExtras))
	fmt.Fprint(w, fenced(groupTable(r.Groups)+staleText(r), markdownGroups))

	section(w, "Failures", firstExamples(r), markdownFailures, func(c *result.Result) string {
		if c.Status != result.Failed && c.Status != result.Errored {
			return ""
		}
		title := codeSpan(safe(cut(c.ID, maxLine)))
		return fmt.Sprintf("#### %s\n\n%s", title, fenced(Failure(c, r.Command), markdownCase))
	})
	section(w, "Goldens, waivers, known cases and repeats", r.Cases, markdownNotes, func(c *result.Result) string {
		if notes := Notes(c); notes != "" && c.Status != result.Stale {
			return fenced(heading(c)+"\n"+notes, markdownCase)
		}
		return ""
	})
	if costs := Table(costTable(r.Cases)); costs != "" {
		table := fenced(costs, markdownExtras)
		fmt.Fprintf(w, "<details><summary>Cost of a delivery</summary>\n\n%s</details>\n", table)
	}
	return nil
}

func markOf(passed bool) string {
	if passed {
		return "✅"
	}
	return "❌"
}

// section writes the text of each case that has one, until room is used up.
func section(w io.Writer, title string, cases []*result.Result, room int, show func(*result.Result) string) {
	title, omitted := "### "+title+"\n\n", 0
	for _, c := range cases {
		text := show(c)
		if text == "" {
			continue
		}
		room -= len(text)
		if room < 0 {
			omitted++
			continue
		}
		fmt.Fprint(w, title, text)
		title = ""
	}
	if omitted > 0 {
		fmt.Fprintf(w, "%s… and %s, in the JSON report.\n\n", title, naming.Counted(omitted, "more case"))
	}
}

// fenced returns text as a code block that nothing in it can close.
func fenced(text string, limit int) string {
	if text == "" {
		return ""
	}
	text = cut(text, limit)
	fence := backticks(text, 3)
	return fence + "text\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n\n"
}

func codeSpan(line string) string {
	ticks := backticks(line, 1)
	return ticks + " " + line + " " + ticks
}

// backticks returns a run of them that is longer than any in text.
func backticks(text string, atLeast int) string {
	run := 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		atLeast = max(atLeast, run+1)
	}
	return strings.Repeat("`", atLeast)
}
