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

contracts:
  intake:
    from: triage
    to: research
    schema: openapi/handoffs.yaml#/components/schemas/TaskHandoff
    ids:
      - entities.ticket_id
      - {path: entities.customer_id, recoverable: true} # a ticket names its customer
    prose: [summary, "decisions[*].basis"]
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
    prose: [summary, "decisions[*].basis", "open_questions[*]"]
    volatile: [task_id]
    unordered: [entities.invoice_ids]
    actions: {path: constraints.actions_taken, names: {sent_email: crm.sendEmail}}
    limits: [{max: constraints.max_refund_cents, op: billing.createRefund, field: amount_cents}]
    approvals: [{granted: constraints.human_approval_granted, op: billing.createRefund}]
    probes: [twice]
