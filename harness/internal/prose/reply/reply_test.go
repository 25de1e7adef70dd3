package reply_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/prose/reply"
)

// checkEach wants the answer true for each text in yes, and false for each in no.
func checkEach(t *testing.T, answer func(text string) bool, yes, no []string) {
	yes, no = variants(yes...), variants(no...)
	for i, text := range append(yes, no...) {
		t.Run(text, func(t *testing.T) {
			NewWithT(t).Expect(answer(text)).To(Equal(i < len(yes)))
		})
	}
}

func TestQuestions(t *testing.T) {
	isQuestion := func(text string) bool { return len(reply.Read(text).Questions()) > 0 }
	checkEach(t, isQuestion, []string{
		"Shall I refund inv_42?",
		"How much has this customer paid?",
		"Has the bank already returned the money in the open dispute?",
		"In the dispute, has the bank paid?",
		"Would you like a receipt?",
		"Please ‹confirm|reply|respond|review|advise|clarify|explain|describe|decide›.",
		"‹Who paid|When was it|Where is it|Why is that|What happened|Whose is it›?",
		"‹OK to|Okay to|Ready to|Want me to› go on?",
		"I need the amount.",
		"The date is missing.",
		"¿Desea continuar?",
		"Soll ich fortfahren?",
		"続けますか？",
		"是否继续？",
	}, []string{
		"",
		"It is paid.",
		"Anything else?",
		"‹How may we help|How else can I assist|Does this help|Did that help|Is this all|Is that all›?",
		"It has been paid. Do you ‹want|need› a receipt?",
		"Is there anything else I can help you with?",
		"How can I help you today?",
		"Let me know if you have any questions.",
		"Your refund has been issued. Would you like a receipt?",
		"I need to check that.",
		"¿Hay algo más en lo que pueda ayudarte?",
		"Kann ich sonst noch etwas tun?",
		"还有什么可以帮您？",
		"Voinko auttaa?",
	})

	t.Run("the sentences", func(t *testing.T) {
		text := reply.Read("Hello. Please send:\n- the amount\n- the date\n\nThanks. Anything else?")
		NewWithT(t).Expect(text.Questions()).To(Equal([]string{"Please send:", "the amount", "the date"}))
	})
}

func TestNamedIn(t *testing.T) {
	checkEach(t, reply.IDTopic("customer_id", "account number", "顧客番号").NamedIn, []string{
		"customer_id", "customerIds", "entities.customer_id", "CUSTOMER_ID_MISSING", "customer", "the customers paid",
		"the id of the customer", "Account #", "顧客番号がありません",
	}, []string{
		"", "id", "customer_name", "customary", "The customer portal is down.", "invoice_id",
	})
	checkEach(t, reply.TopicOf("human_approval_granted").NamedIn,
		[]string{"approval", "Who approves?", "human_approval_granted"},
		[]string{"a human", "granted"})
}

func TestAnEmptyTopicMatchesNothing(t *testing.T) {
	const text = "Which one? Please send the id."
	for i, topic := range []reply.Topic{{}, reply.TopicOf(), reply.TopicOf("", "$"), reply.IDTopic("")} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			NewWithT(t).Expect(topic.NamedIn(text) || reply.Read(text).AsksFor(topic)).To(BeFalse())
		})
	}
}

func TestIsExample(t *testing.T) {
	isExample := func(text string) bool { return reply.Read(text).IsExample("inv_123") }
	checkEach(t, isExample, []string{
		"Please send the id, such as inv_123.",
		"Which invoice (e.g. inv_123)?",
		"Which invoice (e.g., `inv_001` or `inv_123`)?",
		"Send an id like inv_123 and I will refund it.",
		"An id looks like inv_123.",
		"It should look like \"inv_123\".",
		"Send it (for example, invoice inv_123).",
		"Send the id: inv_123, for example.",
		"Send the id (format: inv_123).",
		"Send the id.\n\nExample: inv_123",
		"Indique el número, por ejemplo inv_123.",
		"Informe o número (ex.: inv_123).",
		"Indiquez le numéro, par exemple inv_123.", //nolint:misspell // This is French.
		"Bitte eine Rechnungsnummer wie inv_123.",
		"Nennen Sie die Nummer, z. B. inv_123.",
		"番号（例：inv_123）を教えてください。",
		"inv_123のような番号を教えてください。",
		"请提供编号，例如inv_123。",
	}, []string{
		"",
		"Shall I refund inv_123?",
		"Send an id such as inv_1234.",
		"An id looks like inv_123. Shall I refund inv_123?",
		"Would you like inv_123 refunded?",
		"I'd like invoice inv_123.",
		"Would you like me to refund inv_123?",
		"It looks like inv_123 was paid twice.",
		"It looks like inv_123 failed.",
		"It looks like invoice inv_123.",
		"That sounds like inv_123.",
		"The duplicate looks like inv_123 to me.",
		"For example, I refunded inv_123.",
		"Give a reason (e.g. damage) for inv_123.",
		"Give a date such as 2026-01-01 for inv_123.",
		"I will start with inv_123.",
		"Starting with inv_123.",
		"Lo registré como inv_123.",
		"如果inv_123正确，我就退款。",
	})
}

func TestOffersChoice(t *testing.T) {
	offers := func(text string) bool { return reply.Read(text).OffersChoice([]string{"inv_42", "inv_43", "inv_44"}) }
	checkEach(t, offers, []string{
		"Which should I refund: inv_42 or inv_43?",
		"Shall I refund inv_42 ($49) or inv_43 ($12)?",
		"Please choose inv_42 or inv_43.",
		"Which invoice is it, of [inv_42 inv_43]?",
		"I found inv_42 and inv_43. Which one?",
		"I found inv_42 and inv_43. Both are paid. Which invoice should I refund?",
		"You have these:\n1. inv_42\n2. inv_43\n\nPlease let me know which one to refund.",
		"You have these:\n1. inv_42\n2. inv_43\n\nPlease pick one.",
		"Which one do you mean?\n- inv_42\n- inv_43",
		"Two bills match:\n| inv_42 | $49 |\n| inv_43 | $12 |\nWhich bill is it?",
		"¿Cuál quiere reembolsar, inv_42 o inv_43?",
		"Soll ich inv_42 oder inv_43 erstatten?",
		"inv_42とinv_43のどちらを返金しますか？",
		"退inv_42还是inv_43？",
	}, []string{
		"Shall I refund inv_42?",
		"Shall I refund inv_42 and inv_43?",
		"Shall I refund inv_42 and inv_43, or wait?",
		"Shall I refund inv_42, or is inv_42 wrong?",
		"Which should I refund: inv_42 or inv_99?",
		"I will refund inv_42 or inv_43.",
		"I found inv_42 and inv_43. Shall I refund the first?",
		"I found inv_42 and inv_43. Which card should I use?",
		"I found inv_42 and inv_43. Which do you prefer, cash or credit?",
		"Which card should I use for inv_42 and inv_43?",
		"What is the reason for inv_42 and inv_43?",
		"Do you have questions about inv_42 or inv_43?",
	})
}

func BenchmarkRead(b *testing.B) {
	const usual = "Happy to help with your refund! To get started, I need two things:\n\n" +
		"1. **Your customer ID** (e.g., cus_1234)\n2. The invoice that you mean\n\nCould you please send those?\n"
	topic := reply.IDTopic("order_id")
	for _, text := range []struct{ name, unit string }{
		{"usual", usual},
		{"requests without an end", "please send the a, "},
		{"lacks without an end", "a and b is missing "},
		{"questions", "Which one? "},
		{"listed questions", "- Which one? Send it.\n"},
		{"one word", "which "},
		{"fillers", "please "},
		{"stops", "e.g. "},
		{"no spaces", "请提供您的姓名和"},
	} {
		for _, size := range []int{len(usual), 1 << 17, 1 << 20} {
			long := strings.Repeat(text.unit, size/len(text.unit))
			b.Run(fmt.Sprintf("%s/%d", text.name, size), func(b *testing.B) {
				b.SetBytes(int64(len(long)))
				b.ReportAllocs()
				for b.Loop() {
					x := reply.Read(long)
					x.AsksFor(topic)
					x.OffersChoice([]string{"a", "b"})
				}
			})
		}
	}
}
