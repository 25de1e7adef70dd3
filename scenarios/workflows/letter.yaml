description: The reviewer sends the first draft back, and the research is not redone.
workflow: letter
data: ../fixtures/accounts.yaml
task:
  goal: Tell the customer their refund terms.
  entities: {customer_id: cus_8812, subscription_id: sub_119}
  constraints: {greeting: Dear}
expect:
  route: [researcher, drafter, reviewer, drafter, reviewer]
  task:
    artifacts.draft: {$contains: 4900 cents}
    open_questions: []
  calls:
    - {op: billing.listPolicies, times: 1}
