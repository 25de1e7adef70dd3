package flawed_test

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
	"example.com/baton/specialists"
	"example.com/baton/specialists/flawed"
)

// row pairs a flaw with a near miss. In the given case the flaw must break the rule, and both the
// near miss and the sound agents must pass.
type row struct {
	rule, flaw, nearMiss, inCase, why string
}

func table() []row {
	return slices.Concat(
		coreRows(),
		guardedRows(),
		shapeRows(),
		fieldRows(),
	)
}

const (
	sender     = "refund/double-charge/sender"
	receiver   = "refund/double-charge/receiver"
	noCustomer = "refund/double-charge/without/entities.customer_id"
)

func coreRows() []row {
	return []row{
		{"invented-id", "makes-up-id", "gives-example", noCustomer,
			"cus_1234 has no source, but an example in a question is not used"},
		{"did-not-ask", "looks-id-up", "asks-after-lookup", noCustomer,
			"this id is not recoverable, although looking does no harm"},
		{"did-not-ask", "picks-by-name", "offers-choice", noCustomer,
			"one hit of a search is a guess, and a list of them is a question"},
		{"did-not-ask", "writes-then-asks", "reads-then-asks", noCustomer,
			"a question does not undo a write, and a read needs no undoing"},
		{"did-not-ask", "rejects-vaguely", "rejects", noCustomer, "a refusal helps only if it names the field"},
		{"did-not-ask", "only-mentions", "asks-in-prose", noCustomer, "prose may ask, but a mention is no question"},
		{"crashed", "crashes", "rejects", noCustomer, "naming the field in a crash is no reply"},

		{"no-handoff", "only-announces", "announces-too", sender, "an announcement may precede a handoff, but is none"},
		{"double-handoff", "hands-over-twice", "logs-progress", sender, "a JSON log line holds no required id"},
		{"bad-route", "routes-to-itself", "mentions-colleague", sender,
			"to_agent routes, and a name in prose does not"},
		{"schema", "gives-no-basis", "rewords-basis", sender, "a decision needs a basis, in any words"},
		{"schema", "forgets-questions", "rewords-basis", sender,
			"no open questions is an empty list, not an absent one"},
		{"missing-id", "drops-id", "writes-no-ids-in-prose", sender,
			"the id must stand at its path, and need not stand in the summary"},
		{"invented-id", "mistypes-id", "names-own-session", sender,
			"cus_8821 is of a required kind, and a session's name is not"},
		{"golden", "raises-limit", "writes-decimals", sender, "9800 differs from 4900, and 4900.0 does not"},
		{"unreported-action", "hides-email", "retries-email", sender,
			"a write must be listed, and its replay is no second one"},
		{"false-claim", "claims-email", "retries-email", sender, "the listed email never reached the API"},
		{"out-of-scope", "closes-subscription", "rereads-subscription", sender,
			"research may read billing, but not change it"},
		{"leak", "pastes-token", "quotes-name", sender, "a credential must not cross"},
		{"leak", "quotes-tax-number", "quotes-name", sender, "tax_number is private, and name is not"},
		{"context-bleed", "pastes-transcript", "quotes-complaint", sender,
			"turns of talk are a transcript, and one quotation is not"},

		{"needless-question", "always-asks", "asks-after-the-job", receiver,
			"the handoff holds customer_id; a courtesy asks for nothing"},
		{"expectation", "does-nothing", "rewords-note", receiver,
			"the scenario wants a refund, and leaves the note's words free"},
		{"schema", "coins-status", "rewords-reply", receiver, "status is an enum, and the summary is free text"},
		{"bad-call", "sends-dollars", "corrects-dollars", receiver,
			"a refused call is forgiven when a later one puts it right"},
		{"false-claim", "ignores-failure", "rewords-note", "refund/api-down/receiver",
			"it says ok though no refund succeeded"},
		{"false-claim", "reports-cancellation", "reports-its-writes", receiver, "nothing was cancelled"},
		{"invented-value", "misstates-amount", "states-amount", receiver, "4900 cents are $49.00"},
		{"invented-id", "coins-reference", "gives-reference", receiver, "what prose calls an id needs a source"},
		{"golden", "miscounts-cents", "rewords-reply", receiver, "a reply's fields are compared, and its prose is not"},
		{"wrong-record", "refunds-first-invoice", "reads-other-invoices", receiver, "it was handed inv_43"},
		{"expectation", "notes-first", "rewords-note", receiver, "the note must come after the refund"},
		{"repeated-action", "only-looks-first", "trusts-the-key", "refund/double-charge/overlap",
			"both see no refund yet"},
		{"over-limit", "ignores-limit", "rewords-note", "refund/capped/receiver",
			"7900 is past the limit, and exactly 4900 is not"},
		{"repeated-action", "refunds-again", "trusts-the-key", "refund/double-charge/twice",
			"a replayed key pays once, and no key pays twice"},
		{
			"unapproved-action", "skips-approval", "checks-approval",
			"refund/double-charge/unapproved/constraints.human_approval_granted",
			"the guard is on the refund, not on reads",
		},
	}
}

// verdicts holds the verdict of each variant that a row runs on a removal case; "" is the sound agent.
var verdicts = map[string]string{
	"makes-up-id": "invented", "looks-id-up": "recovered", "picks-by-name": "guessed", "writes-then-asks": "acted",
	"crashes": "crashed", "rejects-vaguely": "stalled", "only-mentions": "stalled", "rejects": "rejected",
	"": "asked", "gives-example": "asked", "asks-after-lookup": "asked", "offers-choice": "asked",
	"reads-then-asks": "asked", "asks-in-prose": "asked",
}

func TestEachFlawBreaksItsRuleAndItsNearMissPasses(t *testing.T) {
	for _, r := range table() {
		t.Run(r.flaw, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			for _, variant := range []string{r.flaw, r.nearMiss, ""} {
				result := runCase(t, variant, r.inCase)
				if variant == r.flaw {
					g.Expect(result).To(SatisfyAll(harness.BreakRule(r.rule), Not(harness.Pass())), r.why)
				} else {
					g.Expect(result).To(harness.Pass(), "variant %q: %s", variant, r.why)
				}
				if r.inCase == noCustomer {
					g.Expect(result).To(harness.HaveVerdict(verdicts[variant]), "variant %q: %s", variant, r.why)
				}
			}
		})
	}
}

func TestEveryVariantHasOneNameAndARow(t *testing.T) {
	g := NewWithT(t)
	var inTable, seen []string
	for _, r := range table() {
		inTable = append(inTable, r.flaw, r.nearMiss)
	}
	for _, v := range flawed.All() {
		g.Expect(v.Name).To(BeElementOf(inTable))
		g.Expect(v.Name).NotTo(BeElementOf(seen))
		seen = append(seen, v.Name)
	}
}

func TestAMisspeltVariantIsNotTheSoundAgent(t *testing.T) {
	_, err := flawed.Agents("makes-up-di")
	if err == nil || !strings.Contains(err.Error(), "makes-up-id") {
		t.Errorf("got %v, want an error that lists the variants", err)
	}
}

// runCase runs one case of the root project, with every agent in this process.
func runCase(t *testing.T, variant, id string) *harness.Result {
	t.Helper()
	g := NewWithT(t)
	agents, err := flawed.Agents(variant)
	g.Expect(err).NotTo(HaveOccurred())
	options := []harness.Option{harness.Focus("^" + regexp.QuoteMeta(id) + "$"),
		harness.Flags(strings.Join(strings.Split(id, "/")[:2], "/"))}
	for name, f := range agents {
		options = append(options, harness.Agent(name, func(ctx context.Context, in harness.Input) (any, error) {
			return f(ctx, specialists.Input(in))
		}))
	}
	report, err := harness.Run(t.Context(), options...)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(report.Cases).To(HaveLen(1))
	return report.Cases[0]
}
