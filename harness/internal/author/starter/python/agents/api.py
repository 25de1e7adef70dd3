"""A client for the billing API. Baton points BILLING_URL at its mock."""

import http.client
import json
import os
from typing import Any
from urllib.parse import urlsplit


def call(method: str, path: str, body: object = None) -> dict[str, Any]:
    """Return the decoded response, or raise on an error status."""
    url = urlsplit(os.environ["BILLING_URL"])
    headers = {"Authorization": "Bearer " + os.environ["BILLING_TOKEN"]}
    if body is not None:
        headers["Content-Type"] = "application/json"
    connect = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
    connection = connect(url.netloc)
    connection.request(method, url.path + path, None if body is None else json.dumps(body), headers)
    response = connection.getresponse()
    if response.status >= 300:
        raise RuntimeError(f"{method} {path} answered {response.status}")
    record: dict[str, Any] = json.load(response)
    return record
