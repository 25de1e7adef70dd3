"""A client for the billing API. Baton points BILLING_URL at its mock."""

import json
import os
import urllib.request
from typing import Any


def call(method: str, path: str, body: object = None) -> dict[str, Any]:
    """Return the decoded response, or raise on an error status."""
    request = urllib.request.Request(os.environ["BILLING_URL"] + path, method=method)
    request.add_header("Authorization", "Bearer " + os.environ["BILLING_TOKEN"])
    if body is not None:
        request.add_header("Content-Type", "application/json")
        request.data = json.dumps(body).encode()
    # urllib obeys the proxy variables, so Baton can refuse a request to anywhere but the mocks.
    with urllib.request.urlopen(request) as response:
        record: dict[str, Any] = json.load(response)
    return record
