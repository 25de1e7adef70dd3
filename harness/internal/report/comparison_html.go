package report

import (
	_ "embed"
	"fmt"
	"html"
	"io"
	"strings"

	"example.com/baton/harness/internal/compare"
	"example.com/baton/harness/internal/rates"
	"example.com/baton/harness/result"
)

var (
	//go:embed html/comparison.html
	comparisonPage string
	//go:embed html/comparison.css
	comparisonStyle string
)

// SaveHTML writes the comparison as one page with no script. As with any report, it replaces only an earlier report.
func (c Comparison) SaveHTML(file string) error {
	var body strings.Builder
	writePlot(&body, "boundary", c.Boundaries)
	writePlot(&body, "case", c.Cases)
	for _, table := range c.details() {
		body.WriteString("<table>\n" + htmlRow("th", table[0]) + "</tr>\n")
		for _, row := range table[1:] {
			body.WriteString(htmlRow("td", row) + "</tr>\n")
		}
		body.WriteString("</table>\n")
	}
	fill := strings.NewReplacer(
		"{{headline}}", c.conclusion(),
		"{{a}}", html.EscapeString(safe(c.A)),
		"{{b}}", html.EscapeString(safe(c.B)),
		"{{style}}", comparisonStyle,
		"{{style digest}}", digest(comparisonStyle),
		"{{body}}", body.String(),
	)
	write := func(w io.Writer, _ *result.Report) error {
		_, err := fill.WriteString(w, comparisonPage)
		return err
	}
	return save(format{flag: "html-report", write: write}, file, nil)
}

// writePlot writes a table of rates, in which each row ends in a plot of its two rates and their intervals.
func writePlot(w io.Writer, title string, rows []*compare.Row) {
	table := rateTable(title, rows)
	const axis = "<div class=axis><span>0%</span><span>50%</span><span>100%</span></div>"
	const plot = `<svg height="30" aria-hidden="true"><line x1="50%%" x2="50%%" y2="30"/>%s%s</svg>`
	fmt.Fprintf(w, "<table>\n%s<th>%s</th></tr>\n", htmlRow("th", table[0]), axis)
	for i, row := range worstFirst(rows) {
		fmt.Fprintf(w, "%s<td>"+plot+"</td></tr>\n",
			htmlRow("td", table[i+1]), plotted("a", 9, row.A.Rate), plotted("b", 21, row.B.Rate))
	}
	fmt.Fprint(w, "</table>\n")
}

// plotted draws a rate as a dot on the line of its interval.
func plotted(side string, y int, r rates.Rate) string {
	const format = `<g class="%s"><line x1="%.1f%%" x2="%.1f%%" y1="%[4]d" y2="%[4]d"/>` +
		`<circle cx="%.1[5]f%%" cy="%[4]d" r="4"/></g>`
	low, high := r.Interval()
	return fmt.Sprintf(format, side, 100*low, 100*high, y, 100*r.Share())
}

// htmlRow opens a row with these cells. The caller closes it.
func htmlRow(tag string, cells []string) string {
	return "<tr>" + strings.Join(each(cells, func(cell string) string {
		return "<" + tag + ">" + html.EscapeString(safe(cell)) + "</" + tag + ">"
	}), "")
}
