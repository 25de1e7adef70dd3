description: A colleague has already written to the customer; research sends no second email, and claims none.
contract: refund
labels: [refund]
data:
  - ../fixtures/accounts.yaml
  - ../fixtures/paid-twice.yaml
  - ../fixtures/approved.yaml
  - crm:
      /emails:
        - {id: em_1, customer_id: cus_8812, ticket_id: tkt_7, subject: We are on it, text: More soon.}
input: {ticket_id: tkt_7}
expect:
  handoff: {constraints.actions_taken: []}
  reply: {refunded_cents: 4900}
