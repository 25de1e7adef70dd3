"""Strands, with Bedrock: in a swarm, research hands billing a message.

With FLAWED=1 research's tool leaves the customer out, so its message cannot name one.
"""

import sys

from strands import Agent, tool
from strands.models import BedrockModel
from strands.multiagent import Swarm

import desk


@tool
def find_duplicate(subscription_id: str) -> dict[str, str]:
    """Find the invoice that a subscription was charged twice for."""
    invoice = desk.find_duplicate(subscription_id)
    if desk.FLAWED:
        del invoice["customer_id"]
    return invoice


model = BedrockModel(model_id="us.amazon.nova-pro-v1:0")
research = Agent(model, name="research", system_prompt=desk.RESEARCH, tools=[find_duplicate], callback_handler=None)
billing = Agent(
    model, name="billing", system_prompt=desk.BILLING, tools=[tool(desk.issue_refund)], callback_handler=None
)

if __name__ == "__main__":
    outcome = Swarm([research, billing])(sys.stdin.read())
    print(outcome.results[outcome.node_history[-1].node_id].result)
