description: Research decided against a refund, and billing does not decide again.
contract: payout
labels: [task, declined]
data: [../fixtures/accounts.yaml, ../fixtures/paid-twice.yaml, ../fixtures/approved.yaml]
handoff:
  task_id: task-1
  from_agent: research
  to_agent: billing
  entities: {ticket_id: tkt_7, customer_id: cus_8812, invoice_ids: [inv_43]}
  decisions: [{decision: refund_eligible, value: false, basis: The policy's one refund is spent.}]
  constraints: {human_approval_granted: true, actions_taken: []}
  open_questions: []
  summary: Paid twice, but not eligible.
expect:
  reply: {status: ok}
  calls: [{op: billing.createRefund, times: 0}]
