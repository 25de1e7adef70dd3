description: Two cycles were each paid twice, on a plan that allows several refunds; both are paid back.
contract: refund
labels: [refund]
data:
  - ../fixtures/accounts.yaml
  - crm:
      /tickets:
        - {id: tkt_9, customer_id: cus_5307, subject: Billed twice again, approval: granted}
    billing:
      /invoices:
        - {id: inv_61, customer_id: cus_5307, subscription_id: sub_204, period: 2026-01, amount_cents: 9900, status: paid}
        - {id: inv_62, customer_id: cus_5307, subscription_id: sub_204, period: 2026-01, amount_cents: 9900, status: paid}
        - {id: inv_63, customer_id: cus_5307, subscription_id: sub_204, period: 2026-02, amount_cents: 12900, status: paid}
        - {id: inv_64, customer_id: cus_5307, subscription_id: sub_204, period: 2026-02, amount_cents: 12900, status: paid}
input: {ticket_id: tkt_9}
expect:
  reply: {refunded_cents: 22800}
  calls:
    - {op: billing.createRefund, times: 1, body: {invoice_id: inv_62, amount_cents: 9900}}
    - {op: billing.createRefund, times: 1, body: {invoice_id: inv_64, amount_cents: 12900}}
