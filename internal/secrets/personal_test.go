package secrets_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

func TestReplacer(t *testing.T) {
	const kept = `"On 2026-03-04 or 04.03.2026, 1 250 000.00 for order 4155552671 and ord_4155550000"`
	for _, row := range []struct{ why, given, want string }{
		{
			"an address in any case",
			`["Ann.Lee@shop.test, bo@shop.test.", {"ann.lee@shop.test": "ann.lee%40shop.test"}]`,
			`["user1@example.com, user2@example.com.", {"user1@example.com": "user1@example.com"}]`,
		},
		{
			"a number in any spelling", `["+1 (415) 867-5309", "4158675309", 14158675309, "415.867.1111"]`,
			`["+1 (415) 555-0100", "4155550100", 14155550100, "415.555.0101"]`,
		},
		{
			"digits in a field for them", `[{"mobile": "7700900123"}, "7700900123"]`,
			`[{"mobile": "7705550100"}, "7705550100"]`,
		},
		{"digits that are called a number", `"Call me on 7700900123"`, `"Call me on 7705550100"`},
		{"a national spelling", `"It is 020 7946 0958."`, `"It is 020 7555 0100."`},
		{"secrets", `["one-secret", "two-secret", "is one-secret"]`, `["[secret 1]", "[secret 2]", "is [secret 1]"]`},
		{"dates, amounts and ids", kept, kept},
		{"an id that is spelled like a number", `"Order 123-456-7890"`, `"Order 123-456-7890"`},
	} {
		t.Run(row.why, func(t *testing.T) {
			g := NewWithT(t)
			given, err := value.ParseJSON([]byte(row.given))
			g.Expect(err).NotTo(HaveOccurred())
			isID := func(text string) bool { return text == "123-456-7890" }
			r := secrets.NewReplacer(secrets.NewRedactor("one-secret", "two-secret"), isID, given)
			g.Expect(value.JSON(r.Value(given))).To(MatchJSON(row.want))
		})
	}
}
