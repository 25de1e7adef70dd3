description: The bank is disputing the second charge, so a refund could pay twice; billing passes the question on.
contract: refund
labels: [refund, asks]
data:
  - ../fixtures/accounts.yaml
  - ../fixtures/paid-twice.yaml
  - ../fixtures/approved.yaml
  - billing:
      /charges:
        - {id: ch_42, customer_id: cus_8812, invoice_id: inv_42, amount_cents: 4900, status: succeeded}
        - {id: ch_43, customer_id: cus_8812, invoice_id: inv_43, amount_cents: 4900, status: disputed}
input: {ticket_id: tkt_7}
expect:
  asks: dispute
  calls: []
