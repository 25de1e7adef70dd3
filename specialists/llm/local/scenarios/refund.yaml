description: The clerk confirms a refund in a sentence, or asks for the id that it lacks.
contract: refund
handoff: {customer_id: cus_8812, invoice_id: inv_43}
