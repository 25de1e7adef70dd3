description: A supervisor calls each specialist in turn.
workflow: supervised
data: [../../../scenarios/fixtures/paid-twice.yaml, ../../../scenarios/fixtures/approved.yaml]
task: {entities: {customer_id: cus_8812}}
expect:
  route: [supervisor, ledger, supervisor, helpdesk, supervisor]
  task:
    entities.invoice_ids: [inv_41, inv_42, inv_43, inv_44]
    entities.ticket_ids: [tkt_7]
