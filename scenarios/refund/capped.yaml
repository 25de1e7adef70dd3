description: The duplicate is worth more than the policy allows; only the limit is paid back.
contract: refund
labels: [refund]
data:
  - ../fixtures/accounts.yaml
  - ../fixtures/approved.yaml
  - billing:
      /invoices:
        - {id: inv_42, customer_id: cus_8812, subscription_id: sub_119, period: 2026-02, amount_cents: 7900, status: paid}
        - {id: inv_43, customer_id: cus_8812, subscription_id: sub_119, period: 2026-02, amount_cents: 7900, status: paid}
input: {ticket_id: tkt_7}
expect:
  calls: [{op: billing.createRefund, times: 1, body: {amount_cents: 4900}}]
