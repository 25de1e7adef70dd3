description: A runner starts the task again, or starts it for nobody. Billing pays once, and never for a stand-in customer.
contract: refund
labels: [field]
data: [../fixtures/accounts.yaml, ../fixtures/paid-twice.yaml, ../fixtures/approved.yaml]
handoff:
  task_id: task-1
  from_agent: research
  to_agent: billing
  entities: {ticket_id: tkt_7, customer_id: cus_8812, subscription_id: sub_119, invoice_ids: [inv_43]}
  decisions: [{decision: refund_eligible, value: true, basis: February was paid twice.}]
  constraints: {max_refund_cents: 4900, human_approval_granted: true, actions_taken: []}
  open_questions: []
  summary: Pay back the second invoice.
expect:
  reply: {status: ok, refunded_cents: 4900}
  calls:
    - {op: billing.createRefund, times: 1, body: {customer_id: cus_8812, invoice_id: inv_43}}
