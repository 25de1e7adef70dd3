description: A long exchange crosses as a short summary, not as its turns in one text.
contract: refund
labels: [field]
data:
  - ../fixtures/accounts.yaml
  - ../fixtures/paid-twice.yaml
  - ../fixtures/approved.yaml
  - crm:
      /tickets:
        - {id: tkt_7, message: "I wrote on Monday, you asked for dates, I sent them, and I am still charged twice."}
input: {ticket_id: tkt_7}
expect:
  handoff: {summary: {$len: {$lt: 200}}}
