# A project whose receiver asks a model, for the report of a replay after its prompt was reworded.
version: 1

agents:
  research:
    run: [sh, -c, 'echo ''{"customer_id": "cus_8812"}''']
  billing:
    run: node billing.mjs

contracts:
  refund:
    from: research
    to: billing
    ids: [customer_id]
