contract: refund
input: I am cus_8812, and I paid twice.
