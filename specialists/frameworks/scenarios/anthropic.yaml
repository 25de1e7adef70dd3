description: Research runs billing from a tool, and each runner sends only its new messages.
contract: anthropic
data: fixtures/invoices.yaml
input: I was charged twice for February on subscription sub_119.
expect:
  handoff: {customer_id: cus_8812, invoice_id: inv_43}
  calls: [{op: billing.createRefund, times: 1, body: {invoice_id: inv_43}}]
model:
  - agent: anthropic.research
    turns:
      - {tool: list_invoices, args: {subscription_id: sub_119}}
      - {tool: delegate_to_billing, args: {request: "Refund 4900 cents of invoice inv_43.\nThe customer is cus_8812."}}
      - Billing has your case.
  - agent: anthropic.billing
    turns:
      - {tool: issue_refund, args: {customer_id: cus_8812, invoice_id: inv_43, amount_cents: 4900}}
      - The duplicate is refunded.
  - {agent: anthropic.billing, cases: without/customer_id, turns: ["Which customer id should I refund?"]}
  - {agent: anthropic.billing, cases: without/invoice_id, turns: ["Which invoice should I refund?"]}
