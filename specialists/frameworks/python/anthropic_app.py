"""Anthropic's tool runner: research has a tool that runs billing with a runner of its own.

With FLAWED=1 that tool passes on only the first line of the request, which has no customer.
"""

import os
import sys
from typing import Any

from anthropic import Anthropic, beta_tool
from anthropic.lib.tools import BetaFunctionTool

import prompts
from billing_api import issue_refund, list_invoices

client = Anthropic()


def run(prompt: str, task: str, *tools: BetaFunctionTool[Any]) -> str:
    runner = client.beta.messages.tool_runner(
        model="claude-opus-5", max_tokens=1024, system=prompt, tools=tools, messages=[{"role": "user", "content": task}]
    )
    return "".join(block.text for block in runner.until_done().content if block.type == "text")


@beta_tool
def delegate_to_billing(request: str) -> str:
    """Have billing refund a duplicate charge."""
    return run(prompts.BILLING, request.splitlines()[0] if os.getenv("FLAWED") else request, beta_tool(issue_refund))


if __name__ == "__main__":
    print(run(prompts.RESEARCH, sys.stdin.read(), beta_tool(list_invoices), delegate_to_billing))
