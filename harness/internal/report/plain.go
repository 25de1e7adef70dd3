package report

import "strings"

// Labelled returns lines of a label and a text for a terminal, with the labels in a column.
func Labelled(lines [][2]string) string {
	var b block
	for _, line := range lines {
		b.add(line[0], line[1])
	}
	return b.indented("")
}

// LabelledMarkdown is [Labelled] for a pull request. The lines stand in a code block, where no markup works.
func LabelledMarkdown(title string, passed bool, lines [][2]string) string {
	const room = 60_000 // A comment on GitHub holds 65,536 characters.
	return "## " + markOf(passed) + " " + title + "\n\n" + fenced(Labelled(lines), room)
}

// Lines returns a text of several lines, such as an error, with nothing in it that a terminal acts on.
func Lines(text string) string { return strings.Join(each(strings.Split(text, "\n"), safe), "\n") }
