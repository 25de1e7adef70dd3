"""CrewAI: two tasks in sequence. No tool marks the handoff: the first task's output is pasted into the second.

With FLAWED=1 the second task has an empty context, so billing never sees what research found.
"""

import os
import sys

from crewai import Agent, Crew, Task
from crewai.tools import tool

import prompts
from billing_api import issue_refund, list_invoices

research = Agent(
    role="Researcher", goal="Find duplicate charges", backstory=prompts.RESEARCH, tools=[tool(list_invoices)], llm="gpt-4.1-mini"
)
billing = Agent(role="Biller", goal="Refund duplicates", backstory=prompts.BILLING, tools=[tool(issue_refund)], llm="gpt-4.1-mini")

investigate = Task(description="Look into this: {complaint}", expected_output="The customer and the invoice.", agent=research)
refund = Task(
    description="Refund the duplicate invoice.",
    expected_output="One sentence.",
    agent=billing,
    context=[] if os.getenv("FLAWED") else [investigate],
)

if __name__ == "__main__":
    print(Crew(agents=[research, billing], tasks=[investigate, refund]).kickoff({"complaint": sys.stdin.read()}))
