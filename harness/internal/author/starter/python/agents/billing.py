"""The receiver: reads a handoff on standard input, and refunds the invoice or asks."""

import json
import sys

from api import call

handoff = json.load(sys.stdin)
# To see Baton catch an invented id, add `or "cus_1234"` to the next line.
customer_id = handoff.get("customer_id")
ids = {"customer_id": customer_id, "invoice_id": handoff.get("invoice_id")}

questions = [f"What is the {name}?" for name, given in ids.items() if not given]
if questions:
    print(json.dumps({"status": "needs_input", "questions": questions}))
else:
    refund = call("POST", "/refunds", {**ids, "amount_cents": handoff["amount_cents"]})
    print(json.dumps({"status": "ok", "refund_id": refund["id"]}))
