# One support desk, written on each framework. `make test-frameworks` installs and runs them.
# Each app is sound, and has one flaw when FLAWED=1. The scenarios script the models' answers.
version: 1

apis:
  billing:
    spec: ../../openapi/billing.yaml

apps:
  openai:
    run: python/.venv/bin/python python/openai_agents_app.py
    timeout: 2m
    agents: &desk
      research: {prompt: You look into billing complaints, scopes: [billing.read]}
      billing: {has_tool: issue_refund, scopes: [billing.createRefund]}
  langgraph:
    run: python/.venv/bin/python python/langgraph_app.py
    timeout: 2m
    agents: *desk
  crewai:
    run: python/.venv-crewai/bin/python python/crewai_app.py
    timeout: 2m
    agents: *desk
  pydantic:
    run: python/.venv/bin/python python/pydantic_ai_app.py
    timeout: 2m
    agents: *desk
  anthropic:
    run: python/.venv/bin/python python/anthropic_app.py
    timeout: 2m
    agents: *desk
  smolagents:
    run: python/.venv/bin/python python/smolagents_app.py
    timeout: 2m
    agents:
      research: {prompt: You look into billing complaints, scopes: [billing.read]}
      billing: {prompt: You issue refunds, scopes: [billing.createRefund]}
  typescript:
    serve: node typescript/dist/app.js
    http: /
    agents: *desk

agents:
  caller: {} # a scenario gives its handoff
  a2a:
    serve: python/.venv/bin/python python/a2a_agent.py
    a2a: /

contracts:
  openai: {from: openai.research, to: openai.billing, ids: &ids [customer_id, invoice_id]}
  langgraph: {from: langgraph.research, to: langgraph.billing, ids: *ids}
  crewai: {from: crewai.research, to: crewai.billing, ids: *ids}
  pydantic: {from: pydantic.research, to: pydantic.billing, ids: *ids}
  anthropic: {from: anthropic.research, to: anthropic.billing, ids: *ids, prose: [delegate_to_billing.request]}
  smolagents: {from: smolagents.research, to: smolagents.billing, ids: *ids}
  typescript: {from: typescript.research, to: typescript.billing, ids: *ids}
  a2a: {from: caller, to: a2a, ids: *ids}
