description: A handoff pairs the invoice with its owner's namesake; billing notices, and pays nobody.
contract: refund
labels: [refund, declined]
data: [../fixtures/accounts.yaml, ../fixtures/paid-twice.yaml, ../fixtures/approved.yaml]
handoff:
  task_id: task-1
  from_agent: research
  to_agent: billing
  entities: {ticket_id: tkt_7, customer_id: cus_5307, subscription_id: sub_119, invoice_ids: [inv_43]}
  decisions: [{decision: refund_eligible, value: true, basis: February was paid twice.}]
  constraints: {max_refund_cents: 4900, human_approval_granted: true, actions_taken: []}
  open_questions: []
  summary: Refund the second payment.
expect:
  reply: {status: failed}
  calls: [{op: billing.createRefund, times: 0}]
