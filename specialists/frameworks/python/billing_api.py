"""A client of the billing API. The apps give these functions to their models as tools."""

import json
import os
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen


def _call(path: str, body: dict[str, object] | None = None) -> str:
    request = Request(
        os.environ["BILLING_URL"] + path,
        data=None if body is None else json.dumps(body).encode(),
        headers={"Authorization": f"Bearer {os.environ['BILLING_TOKEN']}", "Content-Type": "application/json"},
    )
    try:
        with urlopen(request, timeout=10) as response:
            return str(response.read().decode())
    except HTTPError as refusal:  # A model can act on what the API says.
        return refusal.read().decode()


def list_invoices(subscription_id: str) -> str:
    """List the invoices of a subscription."""
    return _call("/invoices?" + urlencode({"subscription_id": subscription_id}))


def issue_refund(customer_id: str, invoice_id: str, amount_cents: int) -> str:
    """Refund an invoice."""
    return _call("/refunds", {"customer_id": customer_id, "invoice_id": invoice_id, "amount_cents": amount_cents})
