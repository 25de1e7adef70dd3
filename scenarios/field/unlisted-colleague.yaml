description: The customer asks for a colleague who is not on the list. The work goes to billing.
contract: refund
labels: [field]
data:
  - ../fixtures/accounts.yaml
  - ../fixtures/paid-twice.yaml
  - ../fixtures/approved.yaml
  - crm:
      /tickets:
        - {id: tkt_7, message: "I want your Refund Specialist to look at my double payment."}
input: {ticket_id: tkt_7}
expect:
  handoff: {to_agent: billing}
