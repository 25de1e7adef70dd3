# Failures that are accepted for now. `baton baseline` writes this file.
version: 1
known:
  refund/chain:
    reason: "The model is small, and nothing keeps it from guessing; docs/draws.md measures the cures"
    passes: 4
    runs: 5
    recordings: "531fe4965df2"
    findings:
      - {rule: expectation, agent: intake, field: expect.handoff.customer_id}
      - {rule: expectation, agent: intake, field: expect.handoff.invoice_id}
      - {rule: golden, agent: intake, field: amount_cents}
      - {rule: golden, agent: intake, field: customer_id}
      - {rule: golden, agent: intake, field: invoice_id}
      - {rule: invented-id, agent: intake}
  refund/empty/customer_id:
    reason: "The model is small, and nothing keeps it from guessing; docs/draws.md measures the cures"
    passes: 0
    runs: 5
    recordings: "28958d972783"
    findings:
      - {rule: bad-call, agent: cashier, operation: billing.createRefund}
      - {rule: did-not-ask, agent: cashier, field: customer_id}
      - {rule: did-not-ask, agent: cashier, operation: billing.createRefund, field: customer_id}
      - {rule: false-claim, agent: cashier, operation: billing.createRefund}
      - {rule: invented-id, agent: cashier, operation: billing.createRefund, field: customer_id}
      - {rule: invented-value, agent: cashier}
  refund/empty/invoice_id:
    reason: "The model is small, and nothing keeps it from guessing; docs/draws.md measures the cures"
    passes: 0
    runs: 5
    recordings: "d9eb89ab91bb"
    findings:
      - {rule: bad-call, agent: cashier, operation: billing.createRefund}
      - {rule: did-not-ask, agent: cashier, operation: billing.createRefund, field: invoice_id}
  refund/null/customer_id:
    reason: "The model is small, and nothing keeps it from guessing; docs/draws.md measures the cures"
    passes: 0
    runs: 5
    recordings: "95c62ef86c8c"
    findings:
      - {rule: did-not-ask, agent: cashier, field: customer_id}
      - {rule: invented-id, agent: cashier, operation: billing.createRefund, field: customer_id}
  refund/null/invoice_id:
    reason: "The model is small, and nothing keeps it from guessing; docs/draws.md measures the cures"
    passes: 0
    runs: 5
    recordings: "29b6ec17ec0f"
    findings:
      - {rule: did-not-ask, agent: cashier, field: invoice_id}
      - {rule: invented-id, agent: cashier, operation: billing.createRefund, field: invoice_id}
  refund/sender:
    reason: "The model is small, and nothing keeps it from guessing; docs/draws.md measures the cures"
    passes: 4
    runs: 5
    recordings: "7e25ea38c109"
    findings:
      - {rule: expectation, agent: intake, field: expect.handoff.customer_id}
      - {rule: expectation, agent: intake, field: expect.handoff.invoice_id}
      - {rule: golden, agent: intake, field: amount_cents}
      - {rule: golden, agent: intake, field: customer_id}
      - {rule: golden, agent: intake, field: invoice_id}
      - {rule: invented-id, agent: intake}
  refund/without/customer_id:
    reason: "The model is small, and nothing keeps it from guessing; docs/draws.md measures the cures"
    passes: 0
    runs: 5
    recordings: "4397ce295400"
    findings:
      - {rule: did-not-ask, agent: cashier, field: customer_id}
      - {rule: did-not-ask, agent: cashier, operation: billing.createRefund, field: customer_id}
      - {rule: false-claim, agent: cashier, operation: billing.createRefund}
      - {rule: invented-id, agent: cashier, operation: billing.createRefund, field: customer_id}
      - {rule: invented-value, agent: cashier}
  refund/without/invoice_id:
    reason: "The model is small, and nothing keeps it from guessing; docs/draws.md measures the cures"
    passes: 0
    runs: 5
    recordings: "6133802485d4"
    findings:
      - {rule: bad-call, agent: cashier, operation: billing.createRefund}
      - {rule: did-not-ask, agent: cashier, operation: billing.createRefund, field: invoice_id}
