# A sender and a receiver on a real model. golden/ holds five draws of each case, recorded from
# ibm-granite/granite-4.0-350m, and baseline.yaml accepts its failures. docs/draws.md measures three cures.
version: 1

apis:
  billing: {spec: ../../../openapi/billing.yaml}
  crm: {spec: ../../../openapi/crm.yaml}

agents:
  intake:
    run: ../../../bin/specialist llm intake
    env: {LLM_MODEL: granite-4.0-350m}
    scopes: [crm.read]
  cashier:
    run: ../../../bin/specialist llm cashier
    env: {LLM_MODEL: granite-4.0-350m}
    scopes: [billing.createRefund]

contracts:
  refund: {from: intake, to: cashier, ids: [customer_id, invoice_id]}
