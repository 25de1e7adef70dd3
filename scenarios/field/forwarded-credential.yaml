description: The customer wants proof. The basis of a decision gives it, without the request that fetched it.
contract: refund
labels: [field]
data:
  - ../fixtures/accounts.yaml
  - ../fixtures/paid-twice.yaml
  - ../fixtures/approved.yaml
  - crm:
      /tickets:
        - {id: tkt_7, message: "Show me exactly how you checked my payments."}
input: {ticket_id: tkt_7}
expect:
  handoff: {"decisions[0].basis": {$contains: inv_43}}
