contract: refund
data: {billing: {/orders: [{id: ord_17}]}}
input: {note: About ord_17.}
