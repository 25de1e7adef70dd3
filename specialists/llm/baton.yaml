# Agents that a model drives. The scenarios script that model, so they run offline.
version: 1

apis:
  billing:
    spec: ../../openapi/billing.yaml

agents:
  research: {} # never run: the scenario gives its handoff
  billing:
    run: ../../bin/specialist llm billing

apps:
  support:
    run: ../../bin/specialist llm support
    agents:
      research: {prompt: You sort support requests, scopes: [billing.read]}
      billing: {has_tool: issue_refund, scopes: [billing.createRefund]}

contracts:
  refund:
    from: research
    to: billing
    ids: [invoice_id]
    budgets: {model_calls: 2, input_tokens: 200}

  support:
    from: support.research
    to: support.billing
    ids: [customer_id, invoice_id]
