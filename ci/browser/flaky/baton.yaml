# A project whose receiver varies from run to run, for the report of a run with --repeat.
version: 1

agents:
  research:
    run: [sh, -c, 'echo ''{"customer_id": "cus_8812"}''']
  billing:
    run: sh billing.sh

contracts:
  refund:
    from: research
    to: billing
    ids: [customer_id]
