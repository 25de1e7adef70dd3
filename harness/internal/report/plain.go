package report

import "strings"

// Labelled returns lines of a label and a text for a terminal, with the labels in a column.
func Labelled(lines [][2]string) string {
	var b block
	for _, line := range lines {
		b.add(line[0], line[1])
	}
	return strings.ReplaceAll("\n"+b.String(), "\n  ", "\n")[1:]
}

// Lines returns a text of several lines, such as an error, with nothing in it that a terminal acts on.
func Lines(text string) string { return strings.Join(each(strings.Split(text, "\n"), safe), "\n") }

// Table returns rows for a terminal, with their cells lined up.
func Table(rows [][]string) string { return columns(rows) }
