description: This customer takes credit, never a card refund. Only the concierge looks that up.
contract: payback
labels: [support]
data:
  - ../fixtures/paid-twice.yaml
  - billing:
      /subscriptions:
        - {id: sub_119, customer_id: cus_8812, plan: team, status: active}
    crm:
      /customers:
        - {id: cus_8812, name: Dana Whitfield, email: dana@example.com, refund_method: credit}
input: {customer_id: cus_8812, invoice_id: inv_42, reason: goodwill, callback_time: after 5 pm}
expect:
  reply: {status: ok}
  calls:
    - {op: billing.createRefund, times: 1, body: {invoice_id: inv_42, method: credit}}
