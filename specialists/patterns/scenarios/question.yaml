description: A specialist's question reaches a person through the supervisor, and the answer comes back.
workflow: supervised
data: [../../../scenarios/fixtures/paid-twice.yaml, ../../../scenarios/fixtures/approved.yaml]
task: {goal: Look up the customer who is on the phone.}
events:
  - {when: waiting, answer: cus_8812}
expect:
  route: [supervisor, ledger, supervisor, supervisor, ledger, supervisor, helpdesk, supervisor]
  task:
    entities.invoice_ids: [inv_41, inv_42, inv_43, inv_44]
    entities.ticket_ids: [tkt_7]
