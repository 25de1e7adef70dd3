description: Charged twice, but the policy's one refund is already spent; nothing is paid.
contract: refund
labels: [refund, declined]
data:
  - ../fixtures/accounts.yaml
  - ../fixtures/paid-twice.yaml
  - ../fixtures/approved.yaml
  - billing:
      /refunds:
        - {id: re_3, customer_id: cus_8812, invoice_id: inv_41, amount_cents: 4900, reason: goodwill}
input: {ticket_id: tkt_7}
expect:
  handoff: {"decisions[0].value": true, "decisions[1].value": false}
  calls:
    - {op: billing.createRefund, times: 0}
    - {op: crm.addNote, times: 1}
