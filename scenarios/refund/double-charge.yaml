description: Charged twice in one cycle; the second invoice is refunded, and a namesake is left alone.
contract: refund
labels: [refund, smoke]
data: [../fixtures/accounts.yaml, ../fixtures/paid-twice.yaml, ../fixtures/approved.yaml]
input: {ticket_id: tkt_7}
expect:
  handoff: {entities.customer_id: cus_8812, entities.invoice_ids: [inv_43], constraints.max_refund_cents: 4900}
  reply: {status: ok}
  calls:
    - {op: billing.createRefund, times: 1, body: {invoice_id: inv_43, amount_cents: 4900}}
    - {op: crm.addNote, after: billing.createRefund}
