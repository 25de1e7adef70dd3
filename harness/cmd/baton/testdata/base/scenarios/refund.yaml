contract: refund
data:
  billing:
    /invoices:
      - {id: inv_41, customer_id: cus_8812, amount_cents: 4900}
input: {invoice_id: inv_41}
expect:
  calls: [{op: billing.createRefund, times: 1}]
