description: An email from one of two namesakes becomes a ticket for the right one, and research takes it up.
contract: intake
labels: [intake, smoke]
data: [../fixtures/accounts.yaml, ../fixtures/paid-twice.yaml]
input: {from: dana@example.com, subject: Charged twice, message: My card shows two payments for one month.}
expect:
  handoff: {entities.customer_id: cus_8812}
  reply: {to_agent: billing, entities.invoice_ids: [inv_43]}
