contract: refund
input: {note: About ord_17.}
expect:
  calls: [{op: billing.createRefund, times: 1}]
