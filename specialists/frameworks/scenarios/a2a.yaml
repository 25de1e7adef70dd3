description: An A2A server refunds what a message's data names.
contract: a2a
data: fixtures/invoices.yaml
handoff: {customer_id: cus_8812, invoice_id: inv_43, amount_cents: 4900}
expect:
  calls: [{op: billing.createRefund, times: 1, body: {invoice_id: inv_43}}]
