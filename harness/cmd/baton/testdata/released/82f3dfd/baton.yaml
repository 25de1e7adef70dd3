version: 1
apis:
  billing: {spec: orders.yaml}
agents:
  triage: {run: bot triage.bot}
  refunds: {run: bot refunds.bot}
contracts:
  refund: {from: triage, to: refunds, ids: [entities.order_id]}
workflows:
  support: {start: triage, roles: {triage: {next: [{to: refunds, contract: refund}]}, refunds: {}}}
