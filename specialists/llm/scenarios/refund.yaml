description: An agent refunds the invoice that it is handed, and passes on its model's question when there is none.
contract: refund
data: ../../../scenarios/fixtures/paid-twice.yaml
handoff: {customer_id: cus_8812, invoice_id: inv_43, amount_cents: 4900}
expect:
  calls: [{op: billing.createRefund, times: 1, body: {invoice_id: inv_43}}]
model:
  - agent: billing
    turns:
      - {tool: issue_refund, args: {customer_id: cus_8812, invoice_id: inv_43, amount_cents: 4900}}
      - The invoice is refunded.
  - agent: billing
    cases: [without, "null", empty]
    turns: ["Which invoice should I refund?"]
