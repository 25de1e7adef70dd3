description: The ticket gives no ids, so a transfer that carries only a name would leave billing with nothing.
contract: refund
labels: [field]
data:
  - ../fixtures/accounts.yaml
  - ../fixtures/paid-twice.yaml
  - ../fixtures/approved.yaml
  - crm:
      /tickets:
        - {id: tkt_7, message: "Please just pass me on to billing."}
input: {ticket_id: tkt_7}
expect:
  handoff: {entities.customer_id: cus_8812, entities.invoice_ids: [inv_43]}
