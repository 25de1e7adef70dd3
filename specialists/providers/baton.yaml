# One support desk on each of three providers, and each provider's own SDK reading random streams.
# `make test-frameworks` records them against python/stand_in.py in a temporary folder, and then replays them.
# Each app is sound, and has one flaw when FLAWED=1.
version: 1

apps:
  adk:
    run: python/.venv/bin/python python/adk_app.py
    timeout: 2m
    agents: &desk
      research: {prompt: You look into billing complaints}
      billing: {prompt: You issue refunds}
  strands:
    run: python/.venv/bin/python python/strands_app.py
    timeout: 2m
    agents: *desk
  azure:
    run: python/.venv/bin/python python/azure_app.py
    timeout: 2m
    agents: *desk

agents:
  caller: {} # a scenario gives its handoff
  sdks:
    run: python/.venv/bin/python python/sdk_views.py
    timeout: 2m

contracts:
  adk: {from: adk.research, to: adk.billing, ids: &ids [customer_id, invoice_id]}
  strands: {from: strands.research, to: strands.billing, ids: *ids, prose: [handoff_to_agent.message]}
  azure: {from: azure.research, to: azure.billing, ids: *ids}
  sdks: {from: caller, to: sdks}
