description: Two agents work on one task side by side, and a third waits for both.
workflow: fan-out
data: [../../../scenarios/fixtures/paid-twice.yaml, ../../../scenarios/fixtures/approved.yaml]
task: {entities: {customer_id: cus_8812}}
expect:
  route: [planner, ledger, helpdesk, briefer]
  task:
    entities.invoice_ids: [inv_41, inv_42, inv_43, inv_44]
    entities.ticket_ids: [tkt_7]
    artifacts.brief: {$matches: inv_44.*tkt_7}
