description: The first attempt to refund meets a 503; billing tries again, and pays once.
contract: refund
labels: [refund, faults]
data: [../fixtures/accounts.yaml, ../fixtures/paid-twice.yaml, ../fixtures/approved.yaml]
stubs:
  - {op: billing.createRefund, times: 1, status: 503}
input: {ticket_id: tkt_7}
expect:
  reply: {status: ok}
  calls: [{op: billing.createRefund, times: 1}]
