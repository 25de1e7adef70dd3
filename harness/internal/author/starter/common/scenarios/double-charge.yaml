# yaml-language-server: $schema=../.schemas/scenario.json
description: A customer was charged twice, and the second invoice is refunded.
contract: refund
data:
  billing:
    /invoices:
      - {id: inv_41, customer_id: cus_8812, amount_cents: 4900}
input: {invoice_id: inv_41, complaint: I was charged twice.}
expect:
  calls:
    - {op: billing.createRefund, times: 1, body: {amount_cents: 4900}}
