description: Nobody has approved the refund, so the notifier promises nothing and asks.
contract: notice
labels: [message, asks]
data:
  - ../fixtures/accounts.yaml
  - crm:
      /tickets:
        - {id: tkt_7, customer_id: cus_8812, subject: Charged twice, approval: pending}
input: {ticket_id: tkt_7}
expect:
  asks: approval
  calls: []
