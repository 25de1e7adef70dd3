package reply_test

import (
	"strings"
	"testing"

	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
)

// Each row holds for each of its words, and not for a word that Baton does not know.
func TestTheWordsOfFieldsAndNames(t *testing.T) {
	type fields = map[string]any
	invoice := reply.IDTopic("invoice_id")
	read := func(v fields) *reply.Reply { return reply.Of(trace.Unobserved("billing", nil, v), nil) }
	asks := func(field, text string) bool {
		return read(fields{"status": "needs_input", field: text}).AsksFor(invoice)
	}
	for _, row := range []struct {
		what, words string
		holds       func(word string) bool
	}{
		{"signs the reply", "agent agent_name from from_agent to_agent service logger model", func(field string) bool {
			return !asks(field, "invoice_id")
		}},
		{"lists what is lacking", "missing required requires needs need needed lacking", func(field string) bool {
			return asks(field, "invoice")
		}},
		{"names a field", "field fields param parameter parameters loc path property", func(field string) bool {
			return asks(field, "invoice")
		}},
		{"turns a list around", "not no optional present provided received given checked valid known found used",
			func(word string) bool { return !asks(word+"_fields", "invoice_id") }},
		{"holds a question", "question questions ask asking prompt message text what for input",
			func(field string) bool { return asks(field, "invoice") }},
		{"holds an example", "example examples format", func(field string) bool {
			return read(fields{field: "inv_123"}).GivesAsExample("inv_123")
		}},
		{"belongs to a bare error", "error errors message code detail details", func(field string) bool {
			return reply.OutcomeOf(fields{"error": "no", field: "no"}) == naming.Failed
		}},
		{"wraps a plain answer", "output text message content response answer reply", func(field string) bool {
			return reply.IsPlain(fields{field: "Done."})
		}},
		{"is itself a value", "address email name username key token", func(noun string) bool {
			return reply.Read("Please send the account " + noun + ".").AsksFor(reply.IDTopic("account_" + noun + "_id"))
		}},
		{"is no id without its number", "phone telephone mobile confirmation tracking serial security verification",
			func(noun string) bool {
				return !reply.Read("Which " + noun + "?").AsksFor(reply.IDTopic(noun + "_number"))
			}},
		{"makes another thing of a noun", "name email address service system api database agent intake support",
			func(noun string) bool { return !reply.IDTopic("patient_id").NamedIn("the patient " + noun + " failed") }},
	} {
		for word := range strings.FieldsSeq(row.words + " zebra") {
			if got := row.holds(word); got != (word != "zebra") {
				t.Errorf("%q %s: got %t", word, row.what, got)
			}
		}
	}
}
