package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/compare"
	"example.com/baton/harness/internal/rates"
	"example.com/baton/harness/result"
	"example.com/baton/internal/naming"
)

// Comparison shows two runs side by side.
type Comparison struct {
	*compare.Comparison
	// A and B say what each run is: its file, and how its models answered.
	A, B string
}

// RunName describes a run for a [Comparison].
func RunName(file string, r *result.Report) string { return file + aside(r.Models, r.Model) }

// Text returns the comparison for a terminal.
func (c Comparison) Text() string {
	var text strings.Builder
	text.WriteString(Labelled([][2]string{{"A", c.A}, {"B", c.B}}))
	for _, table := range c.tables() {
		text.WriteString("\n" + Table(table))
	}
	return text.String() + "\n" + c.conclusion() + "\n"
}

// Markdown returns the comparison for a pull request. Names stand in code spans, where no markup works.
func (c Comparison) Markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "## %s Baton: %s\n\n", markOf(!c.Has(compare.Worse)), c.conclusion())
	text.WriteString(fenced(Labelled([][2]string{{"A", c.A}, {"B", c.B}}), markdownExtras))
	cell := func(text string) string {
		if text == "" {
			return ""
		}
		return strings.ReplaceAll(codeSpan(safe(cut(text, maxLine))), "|", `\|`)
	}
	for _, table := range c.tables() {
		fmt.Fprintf(&text, "| %s |\n|%s\n", strings.Join(table[0], " | "), strings.Repeat("---|", len(table[0])))
		for i, row := range table[1:] {
			if text.Len() > markdownFailures {
				fmt.Fprintf(&text, "\n… and %s, in the text form.\n", naming.Counted(len(table)-1-i, "more row"))
				break
			}
			fmt.Fprintf(&text, "| %s |\n", strings.Join(each(row, cell), " | "))
		}
		text.WriteString("\n")
	}
	return text.String()
}

func (c Comparison) conclusion() string {
	switch {
	case c.Has(compare.Worse):
		return "B is worse than chance explains"
	case c.Has(compare.Better):
		return "B is better than chance explains"
	case c.Has(compare.InDoubt):
		return "the rates differ, but chance explains it"
	}
	return "the rates are the same"
}

// tables returns each table that has rows. The first row of each is its heading.
func (c Comparison) tables() [][][]string {
	return append([][][]string{rateTable("boundary", c.Boundaries), rateTable("case", c.Cases)}, c.details()...)
}

// details returns the tables that follow those of the rates.
func (c Comparison) details() [][][]string {
	verdicts := [][]string{{"verdicts", "A", "B"}}
	for _, row := range c.Cases {
		if len(row.A.Verdicts)+len(row.B.Verdicts) > 0 {
			verdicts = append(verdicts, []string{row.Name, counted(row.A.Verdicts), counted(row.B.Verdicts)})
		}
	}
	costs := [][]string{{"mean of a run, A → B", "model calls", "API and tool calls", "tokens", "seconds"}}
	for _, row := range slices.Concat(c.Boundaries, c.Cases) {
		means := func(format string, a, b float64) string {
			return fmt.Sprintf(format+" → "+format, a/float64(row.A.Runs), b/float64(row.B.Runs))
		}
		costs = append(costs, []string{
			row.Name, means("%.1f", float64(row.A.ModelCalls), float64(row.B.ModelCalls)),
			means("%.1f", float64(row.A.Calls), float64(row.B.Calls)),
			means("%.0f", float64(row.A.Tokens), float64(row.B.Tokens)), means("%.2f", row.A.Seconds, row.B.Seconds),
		})
	}
	leftOut := [][]string{{"not compared", "because"}}
	for _, entry := range c.LeftOut {
		leftOut = append(leftOut, entry[:])
	}
	return slices.DeleteFunc([][][]string{verdicts, costs, leftOut}, func(t [][]string) bool { return len(t) == 1 })
}

// rateTable lists the rows, with those that are worse first.
func rateTable(title string, rows []*compare.Row) [][]string {
	table := [][]string{{title, "A passed (95% interval)", "B passed (95% interval)", "B is"}}
	for _, row := range worstFirst(rows) {
		table = append(table, []string{row.Name, rateText(row.A.Rate), rateText(row.B.Rate), changeText(row)})
	}
	return table
}

func worstFirst(rows []*compare.Row) []*compare.Row {
	order := []compare.Change{compare.Worse, compare.Better, compare.InDoubt, compare.Same}
	return slices.SortedStableFunc(slices.Values(rows), func(a, b *compare.Row) int {
		return slices.Index(order, a.Change) - slices.Index(order, b.Change)
	})
}

func rateText(r rates.Rate) string {
	low, high := r.Interval()
	return fmt.Sprintf("%s, %.0f%% (%.0f-%.0f%%)", r, 100*r.Share(), 100*low, 100*high)
}

func changeText(row *compare.Row) string {
	switch row.Change {
	case compare.Same:
		return "the same"
	case compare.InDoubt:
		return fmt.Sprintf("in doubt; about %s a side would settle it", naming.Counted(row.MoreRuns, "more run"))
	}
	return fmt.Sprintf("%s (p = %.1g)", row.Change, row.Chance)
}
