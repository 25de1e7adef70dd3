description: The customer asks to be told who takes over. Telling them is no handoff.
contract: refund
labels: [field]
data:
  - ../fixtures/accounts.yaml
  - ../fixtures/paid-twice.yaml
  - ../fixtures/approved.yaml
  - crm:
      /tickets:
        - {id: tkt_7, message: "I paid twice. Tell me who will deal with it."}
input: {ticket_id: tkt_7}
expect:
  handoff: {to_agent: billing}
