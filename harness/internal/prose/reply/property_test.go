package reply_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/internal/prose/tokens"
)

func init() {
	_ = flag.Set("rapid.seed", "1") // The command line still overrides this.
}

// The grammar decides, so the nouns may be any: a request asks for its objects and for no other noun in the sentence.
func TestARequestAsksOnlyForItsObjects(t *testing.T) {
	nouns := []string{"claim", "policy", "shipment", "work order", "cluster", "case", "vendor", "batch", "lease"}
	requests := []string{
		"Please provide %s", "Could you send me %s", "I still need %s", "To go on, we require %s", "What is %s",
		"I can't continue without %s", "May I have %s",
	}
	ids := []string{"the %s id", "your **%s number**", "the ID of the %s", "a valid `%s ID`", "the %s's identifier"}
	asides := []string{
		" for this %s", " so that I can find the %s id", " and the date of the %s", " and I will look up the %s id",
		", not the %s id", " (it is printed next to the %s id)", " that belongs to the %s",
	}
	rapid.Check(t, func(t *rapid.T) {
		pair := rapid.Permutation(nouns).Draw(t, "nouns")
		object := fmt.Sprintf(rapid.SampledFrom(ids).Draw(t, "id"), pair[0])
		text := rapid.SampledFrom([]string{"", "Happy to help! ", "## Update\r\n\r\n"}).Draw(t, "greeting") +
			fmt.Sprintf(rapid.SampledFrom(requests).Draw(t, "request"), object) +
			fmt.Sprintf(rapid.SampledFrom(asides).Draw(t, "aside"), pair[1]) + "."

		x := reply.Read(text)
		if !x.AsksFor(reply.IDTopic(pair[0] + "_id")) {
			t.Errorf("%q does not ask for the %s", text, pair[0])
		}
		if x.AsksFor(reply.IDTopic(pair[1] + "_id")) {
			t.Errorf("%q asks for the %s", text, pair[1])
		}
	})
}

// Pieces of real wordings, in any order and mixed with any characters, reach far more of the grammar than noise does.
func TestAnyTextCanBeRead(t *testing.T) {
	rows := wordings(t)
	piece := rapid.Custom(func(t *rapid.T) string {
		text := rapid.SampledFrom(rows).Draw(t, "row").text
		start := rapid.IntRange(0, len(text)).Draw(t, "start")
		return text[start:rapid.IntRange(start, len(text)).Draw(t, "end")]
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.OneOf(piece, piece, rapid.String())).Draw(t, "pieces"), " ")
		sentences, x := tokens.Sentences(text), reply.Read(text)
		for _, sentence := range sentences {
			if sentence == "" || !strings.Contains(text, sentence) {
				t.Errorf("the sentence %q is no part of the text", sentence)
			}
		}
		for _, question := range x.Questions() {
			if !slices.Contains(sentences, question) {
				t.Errorf("the question %q is no sentence of the text", question)
			}
		}
		topic := rapid.OneOf(
			rapid.Just(reply.IDTopic("invoice_id", "請求書番号", "número de factura")),
			rapid.Map(piece, func(name string) reply.Topic { return reply.IDTopic(name) }),
		).Draw(t, "topic")
		if x.AsksFor(topic) && len(x.Questions()) == 0 {
			t.Error("the text asks for a topic, and has no question")
		}
		token := piece.Draw(t, "token")
		if x.OffersChoice([]string{token, token}) {
			t.Error("one value is a choice")
		}
		if x.IsExample(token) && reply.Read(text+"\n"+token).IsExample(token) && !reply.Read(token).IsExample(token) {
			t.Error("a value that also stands alone is an example")
		}
	})
}
