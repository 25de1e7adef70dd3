description: Each agent adds its facts, and the last one has them all.
workflow: sequential
data: [../../../scenarios/fixtures/paid-twice.yaml, ../../../scenarios/fixtures/approved.yaml]
task: {entities: {customer_id: cus_8812}}
expect:
  route: [ledger, helpdesk, briefer]
  task:
    entities.invoice_ids: [inv_41, inv_42, inv_43, inv_44]
    entities.ticket_ids: [tkt_7]
