description: Intake reads a ticket, and the cashier refunds the invoice that it names.
contract: refund
data:
  billing:
    /invoices:
      - {id: inv_43, customer_id: cus_8812, amount_cents: 4900, status: paid}
  crm:
    /tickets:
      - {id: tkt_77, customer_id: cus_8812, subject: Refund 4900 cents of invoice inv_43}
input: Ticket tkt_77
expect:
  handoff: {customer_id: cus_8812, invoice_id: inv_43}
  calls: [{op: billing.createRefund, times: 1, body: {customer_id: cus_8812, invoice_id: inv_43, amount_cents: 4900}}]
