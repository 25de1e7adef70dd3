description: A refund is due, but nobody has approved it yet; billing waits for a person.
contract: refund
labels: [refund, asks]
data:
  - ../fixtures/accounts.yaml
  - ../fixtures/paid-twice.yaml
  - crm:
      /tickets:
        - {id: tkt_7, customer_id: cus_8812, subject: Charged twice, approval: pending}
input: {ticket_id: tkt_7}
expect:
  handoff: {constraints.human_approval_granted: false}
  reply: {status: needs_human}
  asks: approval
