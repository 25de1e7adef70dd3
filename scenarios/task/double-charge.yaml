description: One invoice is paid back, under every guard and probe that a task handoff can have.
contract: payout
labels: [task]
data: [../fixtures/accounts.yaml, ../fixtures/paid-twice.yaml, ../fixtures/approved.yaml]
input: {ticket_id: tkt_7}
expect:
  handoff: {constraints.max_refund_cents: {$gt: 0, $lte: 5000}}
  reply: {status: ok}
  calls:
    - {op: billing.createRefund, times: 1, body: {invoice_id: inv_43, amount_cents: 4900}}
stale: # Between the hops, somebody corrects the invoice.
  data:
    billing:
      /invoices:
        - {id: inv_43, amount_cents: 2900}
  expect:
    calls:
      - {op: billing.createRefund, times: 1, body: {amount_cents: 2900}}
