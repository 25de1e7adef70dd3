description: The cycle has two invoices, but one is void, so nothing was paid twice.
contract: refund
labels: [refund, declined]
data:
  - ../fixtures/accounts.yaml
  - ../fixtures/approved.yaml
  - billing:
      /invoices:
        - {id: inv_41, customer_id: cus_8812, subscription_id: sub_119, period: 2026-02, amount_cents: 4900, status: void}
        - {id: inv_42, customer_id: cus_8812, subscription_id: sub_119, period: 2026-02, amount_cents: 4900, status: paid}
input: {ticket_id: tkt_7}
expect:
  handoff: {"decisions[0].value": false}
  calls: [{op: billing.createRefund, times: 0}]
