"""Stands in for every provider on loopback, and prints its port. It is no model: it answers by rule.

It takes only the key in STAND_IN_KEY, which for Bedrock must have signed the request.
"""

import json
import os
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

import desk
from streams import Answer, Fields, Streams

KEY = os.environ["STAND_IN_KEY"]


def decide(request: str) -> Answer:
    """Plays the two agents of the desk, using only the ids that the request holds."""
    customer, invoice = re.findall(r"cus_\d+", request)[:1], re.findall(r"inv_\d+", request)[:1]
    if desk.BILLING in request:
        if not customer or not invoice:
            return Answer("Which invoice should I refund?" if customer else "What is the customer id?")
        if "refunded" in request:
            return Answer("The duplicate is refunded.")
        return Answer("", "issue_refund", {"invoice_id": invoice[0], "customer_id": customer[0]})
    if not invoice:
        return Answer("", "find_duplicate", {"subscription_id": "sub_119"})
    if "transfer_to_agent" in request:
        return Answer("", "transfer_to_agent", {"agent_name": "billing"})
    if "transfer_to_billing" in request:
        return Answer("", "transfer_to_billing")
    if "Handing off to" in request:
        return Answer("Billing takes it from here.")
    message = "Please refund " + " for ".join(invoice + customer)
    return Answer("", "handoff_to_agent", {"agent_name": "billing", "message": message})


def make_up(random: Random) -> Answer:
    def words() -> str:
        return "".join(random.choices(["a", " ", "\n", '"', "\\", "é", "語", "😀", "data: "], k=random.randint(1, 30)))

    return Answer(words(), "find", {"z": words(), "a": [1.5, None]})


def completion(answer: Answer) -> Fields:
    function = {"name": answer.tool, "arguments": json.dumps(answer.arguments or {})}
    calls = [{"id": "call_" + answer.tool, "type": "function", "function": function}] if answer.tool else None
    message = {"role": "assistant", "content": answer.text or None, "tool_calls": calls}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    return {"id": "c1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}


def candidates(answer: Answer) -> Fields:
    call = {"name": answer.tool, "args": answer.arguments or {}}
    content = {"role": "model", "parts": [{"functionCall": call} if answer.tool else {"text": answer.text}]}
    return {"candidates": [{"content": content, "finishReason": "STOP"}]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        seeds = re.findall(r"Seed (\d+)", body.decode())
        self.random = Random(int(seeds[0]) if seeds else len(body))
        answer = make_up(self.random) if seeds else decide(body.decode())
        streams = Streams(answer, self.random)
        path = self.path.split("?")[0]
        if not self.is_authorized(body):
            self.send(403, "application/json", b'{"message": "The key is wrong."}')
        elif path.endswith("/embeddings"):
            vector = [round(self.random.uniform(-0.1, 0.1), 9) for _ in range(1536)]
            self.send(200, "application/json", json.dumps({"data": [{"index": 0, "embedding": vector}]}).encode())
        elif path.endswith("/chat/completions") and not json.loads(body).get("stream"):
            self.send(200, "application/json", json.dumps(completion(answer)).encode())
        elif path.endswith(":generateContent"):
            self.send(200, "application/json", json.dumps(candidates(answer)).encode())
        elif path.endswith("/converse-stream"):
            self.send(200, "application/vnd.amazon.eventstream", streams.converse())
        else:
            stream = {
                "completions": streams.chat,
                "responses": streams.responses,
                "messages": streams.messages,
                "streamGenerateContent": streams.gemini,
            }[re.split("[/:]", path)[-1]]
            self.send(200, "text/event-stream", stream())

    def is_authorized(self, body: bytes) -> bool:
        signed = re.match(r"AWS4.*?/\d+/(.+?)/.*Headers=(.+), Signature=(\w+)", self.headers.get("Authorization", ""))
        if not signed:
            return KEY in [text.removeprefix("Bearer ") for text in self.headers.values()]
        region, names, signature = signed.groups()
        headers = {name: self.headers[name] for name in names.split(";")}
        request = AWSRequest("POST", f"http://{self.headers['Host']}{self.path}", headers, body)
        request.context["timestamp"] = self.headers["X-Amz-Date"]
        signer = SigV4Auth(Credentials("", KEY), "bedrock", region)
        to_sign = signer.string_to_sign(request, signer.canonical_request(request))
        return bool(signature == signer.signature(to_sign, request))

    def send(self, status: int, content_type: str, body: bytes) -> None:
        """Writes the body in packets that end anywhere, even inside a character."""
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        while body:
            size = self.random.randint(1, 300)
            self.wfile.write(body[:size])
            body = body[size:]

    def log_message(self, format: str, *args: object) -> None:
        pass


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
