description: Research hands billing a message, on Bedrock.
contract: strands
input: I was charged twice on subscription sub_119.
expect:
  handoff: {customer_id: cus_8812, invoice_id: inv_43}
  calls: [{op: issue_refund, times: 1, body: {customer_id: cus_8812, invoice_id: inv_43}}]
