# One workflow for each way to arrange agents. `make build` compiles bin/patterns.
version: 1

apis:
  billing: {spec: ../../openapi/billing.yaml}
  crm: {spec: ../../openapi/crm.yaml}

agents:
  planner: {run: ../../bin/patterns planner}
  ledger: {run: ../../bin/patterns ledger}
  helpdesk: {run: ../../bin/patterns helpdesk}
  briefer: {run: ../../bin/patterns briefer}
  signer: {run: ../../bin/patterns signer}
  supervisor: {run: ../../bin/patterns supervisor}
  concierge: {run: ../../bin/patterns concierge}
  collector: {run: ../../bin/patterns collector}
  adder: {run: ../../bin/patterns adder}
  accounts-desk: {serve: ../../bin/patterns accounts-desk a2a, a2a: /}
  support-desk: {serve: ../../bin/patterns support-desk a2a, a2a: /}

contracts:
  tickets: {from: ledger, to: helpdesk, ids: [entities.customer_id]}
  tool: {from: concierge, to: ledger, ids: [entities.customer_id]}
  referral: {from: accounts-desk, to: support-desk, ids: [entities.customer_id]}

workflows:
  sequential:
    start: ledger
    roles:
      ledger: {next: {to: helpdesk, contract: tickets}}
      helpdesk: {next: briefer}
      briefer: {next: end}

  fan-out:
    start: planner
    roles:
      planner: {next: [ledger, helpdesk], fan_out: true}
      ledger: {next: briefer}
      helpdesk: {next: briefer}
      briefer: {next: end, join: true}

  scratchpad:
    start: collector
    roles:
      collector: {next: adder, memory: {working: write}}
      adder: {next: end, reads: [goal], memory: {working: read, long_term: read}}

  # Centralized: every handoff goes through the supervisor.
  supervised:
    start: supervisor
    roles:
      supervisor: {next: [ledger, helpdesk, end]}
      ledger: {next: caller}
      helpdesk: {next: caller}

  as-tool:
    start: concierge
    roles:
      concierge: {next: [{to: ledger, contract: tool}, end]}
      ledger: {next: caller, reads: [entities.customer_id], reports: [paid_cents]}

  # The workflow fan-out plays one role here.
  hierarchical:
    start: fan-out
    roles:
      fan-out: {next: signer}
      signer: {next: end, approval: brief}

  peer-to-peer:
    start: accounts-desk
    roles:
      accounts-desk: {next: [{to: support-desk, contract: referral}, end]}
      support-desk: {next: [accounts-desk, end]}
