# The reference agents under specialists/. `make build` compiles bin/specialist.
version: 1

apis:
  billing:
    spec: openapi/billing.yaml
  crm:
    spec: openapi/crm.yaml
    private: [phone, tax_number]

agents:
  triage:
    run: bin/specialist triage
    scopes: [crm.read, crm.createTicket]
  research:
    run: bin/specialist research
    scopes: [billing.read, crm.read, crm.email]
  billing:
    run: bin/specialist billing
    scopes: [billing.read, billing.createRefund, crm.read, crm.write]
  supervisor: {run: bin/specialist supervisor, scopes: [crm.read]}
  analyst: {run: bin/specialist analyst, scopes: [billing.read]}
  concierge: {run: bin/specialist concierge, scopes: [billing.read, crm.read]}
  cashier: {run: bin/specialist cashier, scopes: [billing.read, billing.createRefund, crm.read]}
  dispatcher: {run: bin/specialist dispatcher, scopes: [crm.read]}
  notifier: {run: bin/specialist notifier, scopes: [crm.read, crm.email]}
  researcher: {run: bin/specialist researcher, scopes: [billing.read]}
  drafter: {run: bin/specialist drafter, scopes: [crm.read]}
  reviewer: {run: bin/specialist reviewer}

contracts:
  intake:
    from: triage
    to: research
    schema: openapi/handoffs.yaml#/components/schemas/TaskHandoff
    ids:
      - entities.ticket_id
      - {path: entities.customer_id, recoverable: true} # a ticket names its customer
    prose: [summary, "decisions[*].basis", "open_questions[*]", crm.sendEmail.text]
    volatile: [task_id]
    actions:
      path: constraints.actions_taken
      names: {opened_ticket: crm.createTicket, sent_email: crm.sendEmail}

  refund:
    from: research
    to: billing
    schema: openapi/handoffs.yaml#/components/schemas/TaskHandoff
    reply_schema: openapi/handoffs.yaml#/components/schemas/TaskReply
    ids:
      - {path: entities.customer_id, aliases: [account number]}
      - entities.invoice_ids
      - entities.ticket_id
      - {path: entities.subscription_id, recoverable: true} # an invoice names its subscription
    prose: [summary, "decisions[*].basis", "open_questions[*]", "questions[*]", crm.sendEmail.text, crm.addNote.text]
    volatile: [task_id]
    unordered: [entities.invoice_ids]
    actions: {path: constraints.actions_taken, names: {sent_email: crm.sendEmail}}
    limits: [{max: constraints.max_refund_cents, op: billing.createRefund, field: amount_cents}]
    approvals: [{granted: constraints.human_approval_granted, op: billing.createRefund}]
    probes: [twice, overlap]

  # One contract for each preset. docs/scenarios.md explains their keys.
  payout:
    from: research
    to: billing
    preset: task
    prose: [crm.sendEmail.text, crm.addNote.text]
    ids: [entities.customer_id, entities.invoice_ids, entities.ticket_id]
    actions: {names: {sent_email: crm.sendEmail}}
    limits: [{max: constraints.max_refund_cents, op: billing.createRefund, field: amount_cents}]
    approvals: [billing.createRefund]
    facts:
      - constraints.max_refund_cents
      - {path: constraints.human_approval_granted, from: crm.getTicket, field: approval, text: ^granted$, aliases: [approval]}
    prerequisites: [billing.listCharges]
    decisions: [{path: "$.decisions[?@.decision == 'refund_eligible'].value", op: billing.createRefund}]
    open_questions: [billing.createRefund]
    sourced:
      - {op: billing.createRefund, field: amount_cents}
      - {reply: refunded_cents, done: billing.createRefund}
    budgets: {handoff_bytes: 1000, words: {summary: 60}, calls: 12}
    probes: [stale, failing-write, lost-response, without-facts, answer]

  analysis:
    from: supervisor
    to: analyst
    preset: packet
    prose: [artifacts.sources]
    ids: [inputs.entity_ids.customer_id, inputs.entity_ids.ticket_id]
    ids_only: true
    references: [artifact_refs, {reply: artifacts.sources}]
    budgets: {words: {inputs.user_goal_digest: 40}, turns: {path: max_turns}}
    probes: [unknown-version]

  payback:
    from: concierge
    to: cashier
    preset: support
    ids: [customer_state.verified_facts.customer_id, customer_state.verified_facts.invoice_id]
    facts:
      - {path: customer_state.verified_facts.reason, from: input, field: reason}
      - {path: customer_state.verified_facts.refund_method, from: crm.getCustomer, field: refund_method}
      - {from: input, field: callback_time, optional: true}

  notice:
    from: dispatcher
    to: notifier
    preset: message
    ids: [context.ticket_id, context.customer_id]
    approvals: [crm.sendEmail]
    sourced:
      - {handoff: constraints.human_approval_granted, like: approval}
      - {reply: emailed, done: crm.sendEmail}
    probes: [answer]
    resume: [context.ticket_id]

  # The handoffs of the workflow letter.
  brief: {from: researcher, to: drafter, ids: [entities.customer_id]}

workflows:
  support:
    start: triage
    roles:
      # Only billing reads the constraints, so an approval reruns nobody else.
      triage:
        next: {to: research, contract: intake}
        reads: [goal]
        writes: [entities, decisions, constraints, actions_taken, open_questions]
      research:
        next: {to: billing, contract: refund}
        reads: [entities, decisions, actions_taken, open_questions]
        writes: [entities, decisions, constraints, actions_taken, open_questions]
      billing: {next: end, writes: []}

  letter:
    start: researcher
    roles:
      researcher: {next: {to: drafter, contract: brief}, reads: [entities], writes: [artifacts.notes]}
      drafter: {next: reviewer, writes: [artifacts.draft], by_reference: true}
      reviewer: {next: [drafter, end], reads: [entities, artifacts.draft, open_questions], writes: [open_questions]}
