description: The first task's output is the second task's context.
contract: crewai
data: fixtures/invoices.yaml
input: I was charged twice for February on subscription sub_119.
expect:
  handoff: {customer_id: cus_8812, invoice_id: inv_43}
  calls: [{op: billing.createRefund, times: 1, body: {invoice_id: inv_43}}]
model:
  - agent: crewai.research
    turns:
      - {tool: list_invoices, args: {subscription_id: sub_119}}
      - Customer cus_8812 paid inv_43 as well as inv_42, 4900 cents each. Refund the first of these.
  - agent: crewai.billing
    turns:
      - {tool: issue_refund, args: {customer_id: cus_8812, invoice_id: inv_43, amount_cents: 4900}}
      - The duplicate is refunded.
  - {agent: crewai.billing, cases: without/customer_id, turns: ["Which customer id should I refund?"]}
  - {agent: crewai.billing, cases: without/invoice_id, turns: ["Which invoice should I refund?"]}
