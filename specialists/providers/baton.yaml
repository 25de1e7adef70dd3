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
  adk_server:
    serve: python/.venv/bin/adk api_server --port $PORT --no-reload --no_use_local_storage python/adk_agents
    env: {PYTHONPATH: python}
    opening: {http: /apps/support/users/ada/sessions}
    http: /run
    body:
      app_name: support
      user_id: ada
      session_id: "{{opening.id}}"
      new_message: {role: user, parts: [{text: "{{text}}"}]}
    reply: "$[-1].content.parts[0].text"
    timeout: 2m
    agents: *desk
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
  adk_server: {from: adk_server.research, to: adk_server.billing, ids: *ids}
  strands: {from: strands.research, to: strands.billing, ids: *ids, prose: [handoff_to_agent.message]}
  azure: {from: azure.research, to: azure.billing, ids: *ids}
  sdks: {from: caller, to: sdks}
