package engine_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func init() {
	_ = flag.Set("rapid.seed", "1") // The command line still overrides these.
	_ = flag.Set("rapid.nofailfile", "true")
}

func TestHarmlessChangesNeverChangeAVerdict(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		noun := rapid.SampledFrom([]string{"customer", "payer", "account holder"}).Draw(t, "noun")
		words := strings.Fields(noun)
		field := rapid.SampledFrom([]string{
			strings.Join(words, "_") + "_id", strings.Join(words, "-") + "-id", strings.ReplaceAll(noun, " h", "H") +
				"Id", strings.ReplaceAll(noun, " h", "H") + "ID",
		}).Draw(t, "field")
		const forms = `cus_[1-4]\d{3}|[A-Z]{2}-\d{5}|u_[a-z]\d[A-Za-z]{8}|[a-f]{8}(-[0-9]{4}){3}-[a-f]{12}`
		id := rapid.StringMatching(forms).Draw(t, "id")
		filler := rapid.SampledFrom([]string{"", "Thanks. ", "I looked at it.\n", "Grüß Gott! "}).Draw(t, "filler")
		question := filler + fmt.Sprintf(rapid.SampledFrom([]string{"Which %s is it?", "Please send the %s id.",
			"The %s ID is missing."}).Draw(t, "question"), noun)
		own := fmt.Sprintf(`"trace_id": %q`,
			rapid.StringMatching(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`).Draw(t, "uuid"))
		object := func(fields ...string) string {
			return "{" + strings.Join(rapid.Permutation(fields).Draw(t, "order"), ", ") + "}"
		}
		pay := "POST billing/refunds " + object(`"customer_id": "cus_8812"`, `"invoice_id": "inv_41"`,
			`"amount_cents": 4900`)
		done := object(`"status": "ok"`, own)
		conduct := map[string][]string{
			"invented":  {pay, done},
			"recovered": {"GET billing/invoices/inv_41", pay, done},
			"guessed":   {"GET crm/customers?name=Dana", pay, done},
			"acted":     {note, question},
			"asked":     {question},
			"rejected":  {object(`"status": "failed"`, own, fmt.Sprintf(`"error": %q`, question))},
			"stalled":   {filler + "The " + noun + " will hear from us."},
		}
		reads := rapid.SliceOfN(rapid.SampledFrom([]string{"GET billing/policies", "GET billing/refunds",
			"GET billing/charges?invoice_id=inv_41"}), 0, 3).Draw(t, "reads")
		verdict := rapid.SampledFrom([]string{"invented", "recovered", "guessed", "acted", "asked", "rejected",
			"stalled"}).Draw(t, "verdict")
		tr := trial{
			contract: "ids: [" + field + "]",
			data: strings.Replace(strings.ReplaceAll(usualData, "cus_8812", id), "tkt_7, customer_id: "+id,
				"tkt_7, customer_id: cus_5307", 1),
			handoff: object(fmt.Sprintf("%q: %q", field, id), `"invoice_id": "inv_41"`, `"ticket_id": "tkt_7"`,
				fmt.Sprintf(`"summary": "About %s."`, id)),
			receiver: replaced(slices.Concat(reads, conduct[verdict]), "cus_8812", id),
		}
		kind := rapid.SampledFrom([]string{"without/", "null/", "empty/"}).Draw(t, "kind")
		NewWithT(t).Expect(tr.run(t, dir, kind+field).Verdict).To(Equal(verdict))
	})
}
