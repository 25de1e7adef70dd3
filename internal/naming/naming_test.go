package naming_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/jinzhu/inflection"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/internal/naming"
)

// answers checks a function on each name, in a subtest of its own.
func answers[T any](t *testing.T, f func(string) T, want map[string]T) {
	t.Helper()
	for name, answer := range want {
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect(f(name)).To(Equal(answer)) })
	}
}

func TestKindOfAFieldOrACollection(t *testing.T) {
	answers(t, naming.Kind, map[string]string{
		"person_id": "person", "people": "person", "newPersonIDs": "person", "X-Customer-Id": "customer",
		"credit-notes": "credit note", "addresses": "address", "address_id": "address", "id": "", "data": "",
	})
}

func TestPrefixOfAnID(t *testing.T) {
	answers(t, naming.Prefix, map[string]string{
		"cus_8812": "cus_", "INV-2026-001": "INV-", "W23781": "W", "W23": "", "1042": "", "sk_test_4": "sk_test_",
		"abcdefab-2222-4333-8444-555555555555": "",
	})
}

func TestOnlyAPlainReadingNameIsARead(t *testing.T) {
	answers(t, naming.IsRead, map[string]bool{
		"get_cart": true, "listRefunds": true, "look_up_order": true, "query": true,
		"check_out_cart": false, "get_or_create_user": false, "find_and_refund": false, "recent_orders": false,
		"find_and_restart": false, "get_terms_and_conditions": true,
	})
}

func TestWhichStatementsChangeData(t *testing.T) {
	answers(t, naming.IsChangingStatement, map[string]bool{
		"UPDATE orders SET status = 'void'": true, "select 1; delete from orders": true,
		"mutation Pay($id: ID!) { pay }": true, "SELECT * FROM updates": false, "update my address": false,
	})
}

func TestOutcomeOfAStatus(t *testing.T) {
	answers(t, naming.OutcomeOf, map[string]naming.Outcome{
		"OK": naming.Done, "needs_input": naming.Asked, "input-required": naming.Asked,
		"error": naming.Failed, "failed": naming.Failed, "pending": "",
	})
}

func TestRequestKeys(t *testing.T) {
	answers(t, naming.IsRequestKey, map[string]bool{
		"Idempotency-Key": true, "X-Request-Id": true, "X-Amzn-Trace-Id": true,
		"X-Customer-Id": false, "request_id": false, "leave-request-id": false,
	})
}

func TestStampsInAText(t *testing.T) {
	stamps := func(text string) string { return fmt.Sprint(maps.Collect(naming.Stamps(text))) }
	answers(t, stamps, map[string]string{
		"at 2027-03-01T10:20:30+01:00.":          "map[3:2027-03-01T10:20:30+01:00]",
		"k:11111111-2222-4333-8444-555555555555": "map[2:11111111-2222-4333-8444-555555555555]",
		"on 2027-03-01":                          "map[]",
	})
}

func TestSingularAgreesWithTheLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`[a-z]{1,8}s`).Draw(t, "word")
		if got, want := naming.Singular(word), inflection.Singular(word); got != want {
			t.Fatalf("%s gives %s, and not %s", word, got, want)
		}
	})
}
