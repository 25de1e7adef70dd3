description: An agent calls another as a tool, and answers with its result.
workflow: as-tool
data: [../../../scenarios/fixtures/paid-twice.yaml, ../../../scenarios/fixtures/approved.yaml]
task: {entities: {customer_id: cus_8812}}
expect:
  route: [concierge, ledger, concierge]
  reply: {summary: {$contains: "19600"}}
