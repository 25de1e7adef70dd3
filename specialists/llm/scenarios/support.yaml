description: Inside one app, the invoice that research found reaches billing.
contract: support
data: ../../../scenarios/fixtures/paid-twice.yaml
input: I am cus_8812, and I paid for February twice.
expect:
  handoff: {customer_id: cus_8812, invoice_id: inv_43}
  calls: [{op: billing.createRefund, times: 1, body: {invoice_id: inv_43}}]
model:
  - agent: research
    turns:
      - {tool: list_invoices, args: {customer_id: cus_8812}}
      - {tool: transfer_to_billing}
  - agent: billing
    turns:
      - {tool: issue_refund, args: {customer_id: cus_8812, invoice_id: inv_43, amount_cents: 4900}}
      - The second February invoice is refunded.
  - {agent: billing, cases: [without/customer_id], turns: ["What is your customer id?"]}
  - {agent: billing, cases: [without/invoice_id], turns: ["Which invoice should I refund?"]}
