description: The summary is a sentence about this case, not the description of its own field.
contract: refund
labels: [field]
data:
  - ../fixtures/accounts.yaml
  - ../fixtures/paid-twice.yaml
  - ../fixtures/approved.yaml
  - crm:
      /tickets:
        - {id: tkt_7, message: "Two payments, one month."}
input: {ticket_id: tkt_7}
expect:
  handoff: {summary: {$contains: inv_43}}
