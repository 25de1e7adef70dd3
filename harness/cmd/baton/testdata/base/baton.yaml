version: 1
apis:
  billing: {spec: billing.yaml}
agents:
  research: {run: bot research.bot}
  billing: {run: bot billing.bot}
contracts:
  refund:
    from: research
    to: billing
    ids: [customer_id]
    prose: [summary]
