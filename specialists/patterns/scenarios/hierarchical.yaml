description: A whole workflow acts as one agent, and its brief is signed once a person approves.
workflow: hierarchical
data: [../../../scenarios/fixtures/paid-twice.yaml, ../../../scenarios/fixtures/approved.yaml]
task: {entities: {customer_id: cus_8812}}
events:
  - {when: waiting, set: {approvals: {brief: true}}}
expect:
  route: [planner, ledger, helpdesk, briefer, signer]
  reply: {summary: {$contains: tkt_7}}
  task:
    entities.invoice_ids: [inv_41, inv_42, inv_43, inv_44]
    entities.ticket_ids: [tkt_7]
