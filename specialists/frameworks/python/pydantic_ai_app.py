"""Pydantic AI: research delegates to billing through a tool, and passes it a typed case.

With FLAWED=1 the tool leaves the customer out of billing's prompt.
"""

import os
import sys

from pydantic import BaseModel
from pydantic_ai import Agent

import prompts
from billing_api import issue_refund, list_invoices


class Case(BaseModel):
    """A duplicate charge."""

    customer_id: str
    invoice_id: str
    amount_cents: int


MODEL = "openai-chat:gpt-4.1-mini"
billing = Agent(MODEL, instructions=prompts.BILLING, tools=[issue_refund])
research = Agent(MODEL, instructions=prompts.RESEARCH, tools=[list_invoices])


@research.tool_plain
async def delegate_to_billing(case: Case) -> str:
    """Have billing refund a duplicate charge."""
    result = await billing.run(case.model_dump_json(exclude={"customer_id"} if os.getenv("FLAWED") else None))
    return result.output


if __name__ == "__main__":
    print(research.run_sync(sys.stdin.read()).output)
