description: The notifier acknowledges its task, and tells the customer once.
contract: notice
labels: [message]
data: [../fixtures/accounts.yaml, ../fixtures/approved.yaml]
input: {ticket_id: tkt_7}
expect:
  reply: {status: ok}
  calls:
    - {op: crm.sendEmail, times: 1, body: {customer_id: cus_8812, subject: {$matches: "(?i)refund"}}}
