package report

import (
	"encoding/xml"
	"errors"
	"flag"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	. "github.com/onsi/gomega"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "200")
	os.Exit(m.Run())
}

// unruly makes text from the pieces that mean something to a terminal, a page or a CI system.
var unruly = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{
		"\n", "\r", "\r\n", "\t", " ", "\x00", "\x07", "\b", "\x1b[2J", "\x1b]0;title\x07", "\u009b31m",
		"\u0085", "\u2028", "\u202e", "\xff", "\uffff",
		"\nPASSED", "::", ":", "::error::", "\n::stop-commands::x", "%0A", "%", ",line=9",
		"##", "##[group]", "##vso[", "##teamcity[", "[[ATTACHMENT|a]]",
		"`", "```", "\n```\n", "\n~~~\n", "\n# ", "|", "@team", "![](a)", "https://example.com", "</details>",
		"<img src=x>", "</script>", "</title>", "<!--", "]]>", "</failure>", "&amp;", `"`, "'", `\`,
	})
	piece := rapid.OneOf(pieces, pieces, rapid.StringN(0, 3, -1))
	return strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(t, "pieces"), "")
})

// forAnyText checks a property of the reports on an agent that says anything at all.
func forAnyText(t *testing.T, check func(g Gomega, said string)) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) { check(NewWithT(t), unruly.Draw(t, "said")) })
}

// expectInert wants text that a terminal and a CI log only show.
func expectInert(g Gomega, out string) {
	g.Expect(utf8.ValidString(out)).To(BeTrue())
	isControl := func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }
	g.Expect(strings.ContainsFunc(out, isControl)).To(BeFalse(), "%q", out)
	for _, command := range []string{"##[", "##vso[", "##teamcity[", "[[ATTACHMENT|"} {
		g.Expect(out).NotTo(ContainSubstring(command))
	}
}

func TestTextCannotDriveATerminalOrForgeALine(t *testing.T) {
	ownLine := regexp.MustCompile(`^(FAIL a|ERROR b|FAILED |` +
		`cost |verdicts |broken |models |draws |waived |flaky |warning | |\n)`)
	forAnyText(t, func(g Gomega, said string) {
		for _, verbose := range []bool{false, true} {
			out := piped(reportSaying(said), verbose)
			expectInert(g, out)
			for line := range strings.Lines(out) {
				g.Expect(ownLine.MatchString(line)).To(BeTrue(), "%q", line)
				g.Expect(strings.TrimSpace(line)).NotTo(HavePrefix("::"))
			}
		}
	})
}

func TestTextCannotAddAnAnnotationOrAProperty(t *testing.T) {
	command := regexp.MustCompile(`^::(error|warning) title=[^:,]*(,file=[^:,]*,line=[13])?::.*\n$`)
	forAnyText(t, func(g Gomega, said string) {
		out := render(g, "github-annotations", reportSaying(said))
		g.Expect(strings.Count(out, "\n")).To(Equal(3), "two cases and a warning")
		for line := range strings.Lines(out) {
			g.Expect(command.MatchString(line)).To(BeTrue(), "%q", line)
		}
		expectInert(g, strings.NewReplacer("%0A", "\n", "%0D", "\r", "%25", "%").Replace(out))
	})
}

// outline lists a Markdown document's nodes as GitHub's dialect parses them, less what stands in code.
func outline(g Gomega, markdown string) (nodes []string) {
	source := []byte(markdown)
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	g.Expect(ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		nodes = append(nodes, node.Kind().String())
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			nodes = append(nodes, string(node.Value(source)))
		}
		return ast.WalkContinue, nil
	})).To(Succeed())
	return nodes
}

func TestTextStaysInMarkdownsCode(t *testing.T) {
	g := NewWithT(t)
	plain := outline(g, render(g, "markdown-report", reportSaying("plain")))
	forAnyText(t, func(g Gomega, said string) {
		out := render(g, "markdown-report", reportSaying(said))
		expectInert(g, out)
		g.Expect(outline(g, out)).To(Equal(plain))
	})
}

// elements lists an XML document's elements, each with its attributes' names, and gives all its text.
func elements(g Gomega, document string) (names []string, content string) {
	decoder := xml.NewDecoder(strings.NewReader(document))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return names, content
		}
		g.Expect(err).NotTo(HaveOccurred())
		switch token := token.(type) {
		case xml.CharData:
			content += string(token)
		case xml.StartElement:
			names = append(names, token.Name.Local)
			for _, attribute := range token.Attr {
				names = append(names, token.Name.Local+"@"+attribute.Name.Local)
				content += attribute.Value + "\n"
			}
		}
	}
}

func TestTextCannotChangeJUnitsElements(t *testing.T) {
	g := NewWithT(t)
	plain, _ := elements(g, render(g, "junit-report", reportSaying("plain")))
	forAnyText(t, func(g Gomega, said string) {
		names, content := elements(g, render(g, "junit-report", reportSaying(said+"x")))
		g.Expect(names).To(Equal(plain))
		expectInert(g, content)
	})
}

func TestTextReachesHTMLOnlyAsPackedData(t *testing.T) {
	g := NewWithT(t)
	frame := func(page string) string { return packPattern.ReplaceAllString(page, "") }
	plain := frame(render(g, "html-report", reportSaying("plain")))
	forAnyText(t, func(g Gomega, said string) {
		page := render(g, "html-report", reportSaying(said))
		g.Expect(frame(page) == plain).To(BeTrue())
		g.Expect(unpacked[[]caseView](g, page, 1)[0].Runs[0].Findings[0].Message).To(Equal(string([]rune(said))))
	})
}
