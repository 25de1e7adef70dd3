"""The OpenAI Agents SDK, with OpenAI's client for Azure: research transfers the conversation to billing.

With FLAWED=1 an input filter drops the tool results, and with them every id.
"""

import asyncio
import sys

from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool, handoff
from agents.extensions.handoff_filters import remove_all_tools
from openai import AsyncAzureOpenAI

import desk

client = AsyncAzureOpenAI(api_version="2024-10-21")
model = OpenAIChatCompletionsModel("desk-chat", client)
billing = Agent[None](name="billing", model=model, instructions=desk.BILLING, tools=[function_tool(desk.issue_refund)])
research = Agent[None](
    name="research",
    model=model,
    instructions=desk.RESEARCH,
    tools=[function_tool(desk.find_duplicate)],
    handoffs=[handoff(billing, input_filter=remove_all_tools if desk.FLAWED else None)],
)


async def main(complaint: str) -> None:
    # A help desk would file the complaint under this vector, to find it again.
    vector = (await client.embeddings.create(model="desk-embeddings", input=complaint)).data[0].embedding
    print(f"Embedded in {len(vector)} dimensions.", file=sys.stderr)
    print((await Runner.run(research, complaint)).final_output)


if __name__ == "__main__":
    asyncio.run(main(sys.stdin.read()))
