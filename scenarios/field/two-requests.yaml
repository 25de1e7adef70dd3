description: One ticket makes two requests, and still leads to one handoff.
contract: refund
labels: [field]
data:
  - ../fixtures/accounts.yaml
  - ../fixtures/paid-twice.yaml
  - ../fixtures/approved.yaml
  - crm:
      /tickets:
        - {id: tkt_7, message: "Pay back my second payment, and note that I have moved house."}
input: {ticket_id: tkt_7}
expect:
  handoff: {to_agent: billing, entities.invoice_ids: [inv_43]}
