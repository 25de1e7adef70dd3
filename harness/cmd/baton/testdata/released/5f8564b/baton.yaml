version: 1
apis:
  billing: {spec: orders.yaml}
agents:
  triage: {run: bot triage.bot}
  refunds: {run: bot refunds.bot}
apps:
  app:
    run: chatapp app.json
    agents:
      triage: {prompt: You pass the work on}
      seats: {prompt: You change seats}
contracts:
  refund: {from: triage, to: refunds, ids: [entities.order_id]}
  seats: {from: app.triage, to: app.seats, ids: [confirmation_number]}
workflows:
  support: {start: triage, roles: {triage: {next: [{to: refunds, contract: refund}]}, refunds: {approval: pay}}}
