description: One agent leaves amounts in working memory for another, who never learns the customer's id.
workflow: scratchpad
data: [../../../scenarios/fixtures/paid-twice.yaml, ../../../scenarios/fixtures/approved.yaml]
task: {entities: {customer_id: cus_8812}}
memory: {currency: EUR}
expect:
  route: [collector, adder]
  reply: {summary: The total is 196.00 EUR.}
  task: {working: {$exists: false}}
