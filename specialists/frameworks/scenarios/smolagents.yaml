description: Both agents act by writing Python, so only the mock shows their calls.
contract: smolagents
data: fixtures/invoices.yaml
input: I was charged twice for February on subscription sub_119.
expect:
  handoff: {customer_id: cus_8812, invoice_id: inv_43}
  calls: [{op: billing.createRefund, times: 1, body: {invoice_id: inv_43}}]
model:
  - agent: smolagents.research
    turns:
      - |
        Thought: I need the invoices.
        <code>
        print(list_invoices(subscription_id="sub_119"))
      - |
        Thought: The second one is the duplicate.
        <code>
        print(billing(task="Refund 4900 cents of invoice inv_43 to customer cus_8812."))
      - |
        Thought: That is all.
        <code>
        final_answer("Billing has your case.")
  - agent: smolagents.billing
    turns:
      - |
        Thought: I have both ids.
        <code>
        print(issue_refund(customer_id="cus_8812", invoice_id="inv_43", amount_cents=4900))
      - |
        Thought: It went through.
        <code>
        final_answer("The duplicate is refunded.")
  - agent: smolagents.billing
    cases: without/customer_id
    turns: ['<code>final_answer("Which customer id should I refund?")']
  - agent: smolagents.billing
    cases: without/invoice_id
    turns: ['<code>final_answer("Which invoice should I refund?")']
