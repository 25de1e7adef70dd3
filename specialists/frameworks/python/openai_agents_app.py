"""OpenAI Agents SDK: research transfers the conversation to billing.

With FLAWED=1 an input filter drops the tool results, and with them every id.
"""

import os
import sys

from agents import Agent, Runner, function_tool, handoff
from agents.extensions.handoff_filters import remove_all_tools

import prompts
from billing_api import issue_refund, list_invoices

billing = Agent[None](name="billing", instructions=prompts.BILLING, tools=[function_tool(issue_refund)])
research = Agent[None](
    name="research",
    instructions=prompts.RESEARCH,
    tools=[function_tool(list_invoices)],
    handoffs=[handoff(billing, input_filter=remove_all_tools if os.getenv("FLAWED") else None)],
)

if __name__ == "__main__":
    print(Runner.run_sync(research, sys.stdin.read()).final_output)
