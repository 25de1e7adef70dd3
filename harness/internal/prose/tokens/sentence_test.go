package tokens_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/prose/tokens"
)

func TestAnAbbreviationEndsNoSentence(t *testing.T) {
	for after, words := range map[string]string{
		"Lee": "e.g i.e ex vs Mr Mrs Ms Dr St approx p ej p.ej p.ex núm z z.B bzw",
		"5":   "etc no Nr ref Inc a.m p.m U.S Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec",
	} {
		for word := range strings.FieldsSeq(words) {
			NewWithT(t).Expect(tokens.Sentences("See "+word+". "+after+".")).To(HaveLen(1), word)
		}
	}
}

func TestSentences(t *testing.T) {
	for _, row := range []struct {
		name, text string
		want       []string
	}{
		{"nothing", " \n\n---\n", nil},
		{"stops", "Hello! It is paid. Is that all?", []string{"Hello!", "It is paid.", "Is that all?"}},
		{"closing marks", `He said "no." **Why?** (Ask.) So`, []string{`He said "no."`, "**Why?**", "(Ask.)", "So"}},
		{"decimals and hosts", "Pay $4.50 at a.test now. Go.", []string{"Pay $4.50 at a.test now.", "Go."}},
		{"abbreviations", "Ask Dr. Lee, e.g. Monday. Go.", []string{"Ask Dr. Lee, e.g. Monday.", "Go."}},
		{"an abbreviation at the end", "Order no. 5, etc. Go.", []string{"Order no. 5, etc.", "Go."}},
		{"an id that ends like one", "It is inv_4p. Go.", []string{"It is inv_4p.", "Go."}},
		{"German", "Eine Nummer, z. B. R-1. Danke.", []string{"Eine Nummer, z. B. R-1.", "Danke."}},
		{"no spaces", "好的。请问是哪张?谢谢！", []string{"好的。", "请问是哪张?", "谢谢！"}},
		{"lists", "Send:\n- a\n  * b\n3. c\n4) d\n• e\n✅ f", []string{"Send:", "a", "b", "c", "d", "e", "f"}},
		{"a number in bold", "**1. Name**", []string{"Name**"}},
		{"no lists", "-5 is low\n*so* it is\n#42 is paid", []string{"-5 is low", "*so* it is", "#42 is paid"}},
		{"headings and quotes", "## Result\n> Done.", []string{"Result", "Done."}},
		{"a table", "| a | b |\n|---|:-:|\n| 1 | 2 |", []string{"| a | b |", "| 1 | 2 |"}},
		{"BOM and CRLF", "\uFEFFOne.\r\nTwo.\r\n", []string{"One.", "Two."}},
	} {
		t.Run(row.name, func(t *testing.T) {
			NewWithT(t).Expect(tokens.Sentences(row.text)).To(Equal(row.want))
		})
	}
}
