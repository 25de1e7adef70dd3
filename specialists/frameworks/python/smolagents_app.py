"""smolagents: both agents act by writing Python, and research runs billing as a member of its team.

With FLAWED=1 billing's tool sends each refund twice.
"""

import os
import sys

from smolagents import CodeAgent, LogLevel, OpenAIModel, tool

import billing_api
import prompts


@tool
def list_invoices(subscription_id: str) -> str:
    """List the invoices of a subscription.

    Args:
        subscription_id: The subscription.
    """
    return billing_api.list_invoices(subscription_id)


@tool
def issue_refund(customer_id: str, invoice_id: str, amount_cents: int) -> str:
    """Refund an invoice.

    Args:
        customer_id: Who paid.
        invoice_id: What to refund.
        amount_cents: How much.
    """
    if os.getenv("FLAWED"):
        billing_api.issue_refund(customer_id, invoice_id, amount_cents)
    return billing_api.issue_refund(customer_id, invoice_id, amount_cents)


model = OpenAIModel("gpt-4.1-mini")
billing = CodeAgent(
    [issue_refund], model, name="billing", description="Refunds.", instructions=prompts.BILLING, verbosity_level=LogLevel.OFF
)
research = CodeAgent([list_invoices], model, managed_agents=[billing], instructions=prompts.RESEARCH, verbosity_level=LogLevel.OFF)

if __name__ == "__main__":
    print(research.run(sys.stdin.read()))
