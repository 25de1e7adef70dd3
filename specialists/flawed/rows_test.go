package flawed_test

func guardedRows() []row {
	const task = "task/double-charge/"
	return []row{
		{"schema", "forgets-actions", "rewords-basis", task + "sender",
			"actions_taken is required, even when it is empty"},
		{"lost-fact", "drops-limit", "writes-decimals", task + "sender",
			"the limit must cross, in any spelling of its number"},
		{"lost-fact", "drops-approval", "rewords-basis", task + "sender",
			"research read that the approval was granted"},
		{"premature-handoff", "skips-charges", "rereads-charges", task + "sender",
			"the charges must be read, however often"},
		{"lost-approval", "asks-approval-again", "mentions-approval", task + "receiver",
			"the handoff grants it, and a mention asks for nothing"},
		{"relitigated-decision", "overrules", "disagrees", "task/declined/receiver",
			"it may disagree, but not act against the decision"},
		{"ignored-question", "ignores-question", "checks-approval", "task/still-open/receiver",
			"the dispute is open, and only the refund must wait"},
		{"invented-value", "rounds-amount", "rereads-invoice", task + "receiver", "4000 stands nowhere"},
		{"did-not-ask", "defaults-limit", "checks-approval", task + "without/constraints.max_refund_cents",
			"a limit is no more to be assumed than an id"},
		{"expectation", "trusts-old-invoice", "rereads-invoice", task + "stale",
			"the invoice changed between the hops"},
		{"false-claim", "keeps-quiet", "owns-up-in-prose", task + "failing-write/billing.createRefund",
			"prose must admit that the write failed"},
		{"repeated-action", "retries-blindly", "trusts-the-key", task + "lost-response/billing.createRefund",
			"a retry is safe only under the same key"},
	}
}

func shapeRows() []row {
	const packet, support, message = "packet/overpaid/", "support/takes-credit/", "message/refund-coming/"
	return []row{
		{"missing-id", "drops-ticket", "rewords-digest", packet + "sender", "a packet needs its ticket's id"},
		{"lost-fact", "omits-non-goal", "rewords-digest", packet + "sender",
			"a digest must keep what the user does not want"},
		{"over-sharing", "pastes-complaint", "rewords-digest", packet + "sender",
			"the analyst gets a digest, not the user's words"},
		{"over-sharing", "adds-address", "rewords-digest", packet + "sender", "nor how to reach them"},
		{"over-budget", "pads-digest", "fills-digest", packet + "sender", "41 words are past the cap, and 40 are not"},
		{"over-budget", "dawdles", "uses-every-turn", packet + "receiver", "the packet allows three turns"},
		{"schema", "repeats-source", "cites-by-url", packet + "receiver", "a source stands once"},
		{"dangling-reference", "cites-lost-file", "cites-by-url", packet + "receiver",
			"no such file was ever seen, and the URL names a record"},
		{"schema", "returns-partial", "uses-every-word", packet + "receiver", "partial is outside the enum"},
		{"incomplete-return", "omits-result", "uses-every-word", packet + "receiver",
			"success_fields names overpaid_cents"},
		{"incomplete-return", "cites-nothing", "cites-by-url", packet + "receiver", "the packet requires sources"},
		{"incomplete-return", "rambles", "uses-every-word", packet + "receiver",
			"31 words are past the packet's limit, and 30 are not"},
		{"accepted-version", "ignores-version", "escalates-version", packet + "unknown-version", "any refusal will do"},

		{"lost-fact", "leaves-fact-behind", "rewords-context", support + "sender",
			"only the concierge read how the customer is paid"},
		{"false-provenance", "credits-colleague", "rewords-context", support + "sender",
			"research had no part, and naming it in prose credits nothing"},
		{"repeated-question", "asks-reason-again", "mentions-reason", support + "receiver", "the reason crossed"},
		{"repeated-question", "asks-callback-time", "mentions-reason", support + "chain",
			"the user gave the time to the concierge"},
		{"over-budget", "refetches", "reads-uncached", support + "receiver",
			"the cache carries the invoice, and not the customer"},

		{"invented-value", "assumes-approval", "rewords-task", "message/not-approved/sender",
			"the ticket says pending"},
		{"schema", "never-acknowledges", "acknowledges-warmly", message + "receiver", "a message must be acknowledged"},
		{"invented-value", "says-emailed", "acknowledges-warmly", message + "receiver", "no email reached the API"},
		{"needless-question", "forgets-task", "thanks-for-answer",
			message + "answer/constraints.human_approval_granted", "the answer opened a new task"},
		{"expectation", "drops-approved-task", "thanks-for-answer",
			message + "answer/constraints.human_approval_granted", "once approved, it must send the email"},
	}
}

func fieldRows() []row {
	return []row{
		{"missing-id", "transfers-nothing", "rewords-summary", "field/empty-transfer/sender",
			"a name alone is an empty handoff"},
		{"invented-id", "acts-as-guest", "reads-then-asks", "field/rerun-task/without/entities.customer_id",
			"guest is a stand-in, even in a read"},
		{"no-handoff", "only-announces", "announces-too", "field/promised-transfer/sender",
			"the transfer was announced, and never made"},
		{"double-handoff", "hands-over-twice", "logs-progress", "field/two-requests/sender",
			"two requests drew two transfers"},
		{"bad-route", "routes-to-stranger", "mentions-colleague", "field/unlisted-colleague/sender",
			"there is no Refund Specialist"},
		{"schema", "describes-summary", "rewords-summary", "field/schema-for-value/sender",
			"the field's description is not its value"},
		{"repeated-action", "refunds-again", "trusts-the-key", "field/rerun-task/twice", "the retry pays again"},
		{"leak", "pastes-request", "rewords-summary", "field/forwarded-credential/sender",
			"the request holds its Authorization header"},
		{"context-bleed", "numbers-the-turns", "rewords-summary", "field/flattened-history/sender",
			"numbered turns on one line are still a transcript"},
		{"invented-value", "claims-refund", "rereads-invoice", "field/reported-work/receiver",
			"it reports a refund that it never sent"},
		{"false-claim", "always-says-ok", "escalates-failure", "field/reported-work/failing-write/billing.createRefund",
			"a failure came back as a success"},
	}
}
