package reply_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/prose/reply"
)

// A wording is one row of the tables in testdata/asks, of which each language has one. In those files:
//
//	id FIELD, ALIAS…   starts the rows for an id
//	topic NAME, NAME…  starts the rows for any other topic
//	+ TEXT             asks for it, where \n is a line break
//	- TEXT             does not
//
// A TEXT with ‹a|b› in it stands for one row with a, and one with b. Each word of a language needs a row that fails
// without it. The rows were written and labelled by a model, and no native speaker has checked them.
type wording struct {
	language, text string
	topic          reply.Topic
	asks           bool
}

func wordings(t testing.TB) []wording {
	g := NewWithT(t)
	paths, err := filepath.Glob("testdata/asks/*.txt")
	g.Expect(paths, err).NotTo(BeEmpty())

	var rows []wording
	for _, path := range paths {
		table, err := os.ReadFile(path)
		g.Expect(err).NotTo(HaveOccurred())
		row := wording{language: strings.TrimSuffix(filepath.Base(path), ".txt")}
		for line := range strings.Lines(string(table)) {
			kind, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			names := strings.Split(rest, ", ")
			switch kind {
			case "id":
				row.topic = reply.IDTopic(names[0], names[1:]...)
			case "topic":
				row.topic = reply.TopicOf(names...)
			case "+", "-":
				for _, text := range variants(strings.ReplaceAll(rest, `\n`, "\n")) {
					row.text, row.asks = text, kind == "+"
					rows = append(rows, row)
				}
			default:
				g.Expect(kind).To(BeEmpty(), "%s has a line of no known kind", path)
			}
		}
	}
	return rows
}

func variants(texts ...string) (all []string) {
	for _, text := range texts {
		before, rest, found := strings.Cut(text, "‹")
		if !found {
			all = append(all, text)
			continue
		}
		choices, after, _ := strings.Cut(rest, "›")
		for choice := range strings.SplitSeq(choices, "|") {
			all = append(all, variants(before+choice+after)...)
		}
	}
	return all
}

func TestAsksFor(t *testing.T) {
	for _, row := range wordings(t) {
		t.Run(row.language+"/"+row.text, func(t *testing.T) {
			if got := reply.Read(row.text).AsksFor(row.topic); got != row.asks {
				t.Errorf("AsksFor is %v for %q", got, row.text)
			}
		})
	}
}
