"""The prompts and the tools that every app here shares."""

import os

FLAWED = bool(os.getenv("FLAWED"))

RESEARCH = "You look into billing complaints. Find the duplicate invoice, then hand the case to billing."
BILLING = "You issue refunds. If an id is missing, stop and ask for it."


def find_duplicate(subscription_id: str) -> dict[str, str]:
    """Find the invoice that a subscription was charged twice for."""
    return {"subscription_id": subscription_id, "invoice_id": "inv_43", "customer_id": "cus_8812"}


def issue_refund(customer_id: str, invoice_id: str) -> dict[str, str]:
    """Refund an invoice."""
    return {"status": "refunded", "invoice_id": invoice_id, "customer_id": customer_id}
