"""The sender: reads a complaint on standard input, and prints a handoff for billing."""

import json
import sys

from api import call

request = json.load(sys.stdin)
invoice = call("GET", "/invoices/" + request["invoice_id"])
handoff = {
    "customer_id": invoice["customer_id"],
    "invoice_id": invoice["id"],
    "amount_cents": invoice["amount_cents"],
    "summary": f"Refund {invoice['id']}. The customer wrote: {request['complaint']}",
}
print(json.dumps(handoff))
