description: ADK's API server keeps the conversation in a session, which a first request opens.
contract: adk_server
conversation:
  - I was charged twice on subscription sub_119.
  - Is that settled now?
expect:
  handoff: {customer_id: cus_8812, invoice_id: inv_43}
  calls: [{op: issue_refund, times: 1, body: {customer_id: cus_8812, invoice_id: inv_43}}]
