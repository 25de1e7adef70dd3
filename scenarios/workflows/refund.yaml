description: An email becomes a refund, once a team lead has agreed. The process dies just after the payment.
workflow: support
labels: [smoke]
data: [../fixtures/accounts.yaml, ../fixtures/paid-twice.yaml]
input: {from: dana@example.com, subject: Charged twice, message: My card shows two payments for one month.}
events:
  - {when: waiting, set: {constraints: {human_approval_granted: true}}}
  - {after: billing, do: crash}
expect:
  route: [triage, research, billing, billing]
  task: {entities.customer_id: cus_8812, entities.invoice_ids: [inv_43]}
  reply: {status: ok, refunded_cents: 4900}
  calls:
    - {op: billing.createRefund, times: 1, body: {invoice_id: inv_43, amount_cents: 4900}}
