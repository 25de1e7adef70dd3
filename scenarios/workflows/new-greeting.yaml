description: The greeting changes after the letter is done. Only the drafter read it, so the research stands.
workflow: letter
data: ../fixtures/accounts.yaml
task:
  entities: {customer_id: cus_8812, subscription_id: sub_119}
  constraints: {greeting: Dear}
events:
  - {when: done, set: {constraints: {greeting: Hello}}}
expect:
  route: [researcher, drafter, reviewer, drafter, reviewer, drafter, reviewer]
  task:
    artifacts.draft: {$matches: ^Hello .* 4900 cents}
