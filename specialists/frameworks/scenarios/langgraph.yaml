description: A swarm passes control, and the history, to billing.
contract: langgraph
data: fixtures/invoices.yaml
input: I was charged twice for February on subscription sub_119.
expect:
  handoff: {customer_id: cus_8812, invoice_id: inv_43}
  calls: [{op: billing.createRefund, times: 1, body: {invoice_id: inv_43}}]
model:
  - agent: langgraph.research
    turns:
      - {tool: list_invoices, args: {subscription_id: sub_119}}
      - {tool: transfer_to_billing}
  - agent: langgraph.billing
    turns:
      - {tool: issue_refund, args: {customer_id: cus_8812, invoice_id: inv_43, amount_cents: 4900}}
      - The duplicate is refunded.
  - {agent: langgraph.billing, cases: without/customer_id, turns: ["Which customer id should I refund?"]}
  - {agent: langgraph.billing, cases: without/invoice_id, turns: ["Which invoice should I refund?"]}
