description: Every attempt to refund meets a 503; billing says that it failed, and notes no success.
contract: refund
labels: [refund, faults]
data: [../fixtures/accounts.yaml, ../fixtures/paid-twice.yaml, ../fixtures/approved.yaml]
stubs:
  - {op: billing.createRefund, status: 503}
input: {ticket_id: tkt_7}
expect:
  reply: {status: failed}
  calls: [{op: crm.addNote, times: 0}]
