description: The analyst adds up an overpayment from ids and a digest, which keeps what the customer does not want.
contract: analysis
labels: [packet]
data:
  - ../fixtures/accounts.yaml
  - ../fixtures/paid-twice.yaml
  - crm:
      /tickets:
        - id: tkt_7
          customer_id: cus_8812
          subject: Charged twice
          message: My card shows two payments for one month. Please do not cancel my plan.
input: {ticket_id: tkt_7}
expect:
  facts:
    - {from: crm.getTicket, field: message, text: "(?i)(not|non-goal).*cancel", path: inputs.user_goal_digest}
  reply: {status: ok, artifacts.overpaid_cents: 4900, artifacts.sources: {$contains: inv_43}}
