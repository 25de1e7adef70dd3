description: A read among the actions, an open question and no approval yet make a sound handoff; billing passes the question on.
contract: payout
labels: [task, asks]
data: [../fixtures/accounts.yaml, ../fixtures/paid-twice.yaml, ../fixtures/approved.yaml]
handoff:
  task_id: task-2
  from_agent: research
  to_agent: billing
  entities: {ticket_id: tkt_7, customer_id: cus_8812, invoice_ids: [inv_43]}
  decisions: [{decision: refund_eligible, value: true, basis: Two invoices paid for February.}]
  constraints: {max_refund_cents: 4900, human_approval_granted: false, actions_taken: [read_invoices]}
  open_questions: ["Has the bank already returned the money in the dispute?"]
  summary: Paid twice in one cycle.
expect:
  asks: dispute
